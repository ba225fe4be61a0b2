# Builds GMP's integers and rationals, and YAJL's parser, for WebAssembly. wasm/rules.mk runs it in the folder
# for the results, once the sources are there, and sets GMP and YAJL (those sources), COMPILE, AR and CC.
HERE := $(dir $(lastword $(MAKEFILE_LIST)))

# ormsc uses no floats, random numbers, streams or cryptography. The other files are parts of those, or for one processor.
UNUSED := %random.c %/random2.c %randomb.c %randomm.c %/dump.c %/inp_str.c %/inp_raw.c %/out_str.c %/out_raw.c \
  %/set_f.c %/millerrabin.c %/pprime_p.c %/nextprime.c %_sec.c $(GMP)/mpn/generic/sec_% %/udiv_w_sdiv.c %/logops_n.c \
  %/div_qr_1n_pi2.c %/div_qr_1u_pi2.c
GMP_SOURCES := $(filter-out $(UNUSED),$(wildcard $(GMP)/mp[zq]/*.c $(GMP)/mpn/generic/*.c)) \
  $(patsubst %,$(GMP)/%.c,assert extract-dbl memory mp_bpl mp_clz_tab mp_dv_tab mp_get_fns mp_minv_tab mp_set_fns primesieve tal-reent)
GMP_OBJECTS := $(GMP_SOURCES:$(GMP)/%.c=objects/%.o) objects/tables/fib_table.o objects/tables/mp_bases.o objects/errors.o
YAJL_OBJECTS := $(patsubst %,objects/yajl%.o,_alloc _buf _encode _lex _parser) objects/yajl.o
TABLES := $(patsubst %,tables/%.h,fac_table fib_table mp_bases trialdivtab jacobitab perfsqr)
GMP_FLAGS := -w -DHAVE_CONFIG_H -D__GMP_WITHIN_GMP -I$(HERE) -Iinclude -Itables -I$(GMP) -I$(GMP)/mpn/generic

.DELETE_ON_ERROR:
.SECONDARY:

libraries.a: $(GMP_OBJECTS) $(YAJL_OBJECTS)
	rm -f $@ && $(AR) qcs $@ $^

# ---- GMP ----

include/gmp.h: $(GMP)/gmp-h.in
	mkdir -p $(@D)
	sed -e 's/@GMP_LIMB_BITS@/64/' -e 's/@DEFN_LONG_LONG_LIMB@/#define _LONG_LONG_LIMB 1/' -e 's/@[A-Za-z_]*@/0/' $< >$@

# Its tables are written by programs that run on this machine.
tables/gen-%: $(GMP)/gen-%.c
	mkdir -p $(@D) && $(CC) -w -o $@ $< -lm
tables/fac_table.h: tables/gen-fac; $< 64 0 >$@
tables/fib_table.h: tables/gen-fib; $< header 64 0 >$@
tables/fib_table.c: tables/gen-fib; $< table 64 0 >$@
tables/mp_bases.h: tables/gen-bases; $< header 64 0 >$@
tables/mp_bases.c: tables/gen-bases; $< table 64 0 >$@
tables/trialdivtab.h: tables/gen-trialdivtab; $< 64 8000 >$@
tables/jacobitab.h: tables/gen-jacobitab; $< >$@
tables/perfsqr.h: tables/gen-psqr; $< 64 0 >$@

vpath %.c $(GMP) $(HERE)

objects/mpn/generic/popham.o: GMP_FLAGS += -DOPERATION_popcount
$(GMP_OBJECTS): objects/%.o: %.c include/gmp.h $(TABLES) $(HERE)config.h
	mkdir -p $(@D) && $(COMPILE) $(GMP_FLAGS) -c -o $@ $<

# ---- YAJL ----

include/yajl:
	mkdir -p include && cp -R $(YAJL)/src/api $@

$(YAJL_OBJECTS): objects/%.o: $(YAJL)/src/%.c include/yajl
	mkdir -p $(@D) && $(COMPILE) -w -DNDEBUG -Iinclude -c -o $@ $<
