# make wasm      builds the library for WebAssembly: $(WASM)/ormsc.wasm, which wasm/engine.js runs, and NOTICES.txt;
#                and of those engine.html, which `ormsc page --live` needs
# make npm       builds the command for Node.js, as $(BUILD)/ormsc-VERSION.tgz
# make test-npm  installs that package elsewhere, and tests it, and checks the scripts' layout and types
# make test-npm-all  does so with every test of the command line too
# make lint-wasm checks the C of this folder, as make lint does the rest

WASM := $(BUILD)/wasm
WASM_CC ?= clang --target=wasm32-wasi
WASM_AR ?= llvm-ar
WASM_OPT ?= wasm-opt
WASM_CFLAGS ?= -O2
# Every browser has had these features since 2021.
WASM_COMPILE = $(WASM_CC) -msign-ext -mnontrapping-fptoint -mmutable-globals $(WASM_CFLAGS)

.PHONY: wasm npm test-npm test-npm-all lint-wasm
wasm: $(WASM)/ormsc.wasm $(WASM)/NOTICES.txt $(WASM)/engine.html

# ---- The tools and the libraries ----

GMP_SOURCE ?= $(WASM)/gmp
WASM_LIBRARIES := $(WASM)/libraries/libraries.a

$(WASM)/has-tools:
	$(call step,SETUP)
	$(Q)sh wasm/setup.sh $(WASM_AR) $(WASM_OPT) $(WASM_CC) && touch $@

$(WASM)/gmp $(WASM)/yajl: | $(WASM)/has-tools
	$(call step,FETCH)
	$(Q)sh wasm/libraries/fetch.sh $(@F) $@

$(WASM_LIBRARIES): $(GMP_SOURCE) $(WASM)/yajl $(wildcard wasm/libraries/*)
	$(call step,MAKE)
	$(Q)$(MAKE) $(if $(V),,-s) -C $(@D) -f $(abspath wasm/libraries/Makefile) GMP=$(abspath $(GMP_SOURCE)) \
	  YAJL=$(abspath $(WASM)/yajl) COMPILE='$(WASM_COMPILE)' AR='$(WASM_AR)' CC='$(CC)' && touch $@

$(WASM)/NOTICES.txt: wasm/libraries/notices.sh LICENSE $(GMP_SOURCE) $(WASM)/yajl
	$(call step,TEXT)
	$(Q)sh $< $(VERSION) $(GMP_SOURCE) $(WASM)/yajl >$@

# ---- The modules ----

# Each file of wasm/command/ takes the place of its namesake in runtime/cli/.
wasm_objects = $(patsubst %.c,$(WASM)/%.o,$(1))
WASM_GENERATED := $(GENERATED:$(BUILD)/%.c=$(WASM)/generated/%.o)
WASM_LIBRARY := $(call wasm_objects,$(filter-out runtime/cli/% runtime/host/posix%,$(SOURCES)) wasm/host.c) $(WASM_GENERATED)
WASM_COMMAND := $(call wasm_objects,$(wildcard wasm/command/*.c) \
  $(filter-out $(patsubst wasm/command/%,runtime/cli/%,$(wildcard wasm/command/*.c)),$(wildcard runtime/cli/*.c)))
WASM_LANGUAGE = -std=c17 -D_DEFAULT_SOURCE -I. -I$(BUILD) -isystem $(WASM)/libraries/include

# A call costs more than in machine code, so the evaluator is optimised as a whole when it is linked.
$(call wasm_objects,$(wildcard runtime/eval/*.c runtime/model/*.c runtime/value/*.c) support/memory.c): WASM_LTO := -flto

$(WASM)/%.o: %.c | $(WASM_LIBRARIES) $(PARSERS)
	$(call step,CC)
	$(Q)$(WASM_COMPILE) $(WASM_LTO) $(WASM_LANGUAGE) $(WASM_WARNINGS) -MMD -MP -c -o $@ $<

$(WASM)/generated/%.o: $(BUILD)/%.c | $(WASM_LIBRARIES) $(PARSERS)
	$(call step,CC)
	$(Q)$(WASM_COMPILE) $(WASM_LANGUAGE) -w -MMD -MP -c -o $@ $<

WASM_WARNINGS = $(WARNINGS) -Wno-shorten-64-to-32 $(filter -Werror,$(CFLAGS))
$(WASM)/wasm/%.o: WASM_WARNINGS += -Wno-missing-prototypes
-include $(wildcard $(WASM_LIBRARY:.o=.d) $(WASM_COMMAND:.o=.d) $(WASM)/wasm/engine.d)

# The stack comes first in memory, so that an overflow traps. $(call wasm_link,STACK_MEGABYTES)
WASM_STRIP ?= -Wl,--strip-all
wasm_link = $(WASM_CC) -o $@ $(filter %.o %.a,$^) $(WASM_STRIP) -Wl,--stack-first,-z,stack-size=$$(($(1) << 20)) \
  -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free -mexec-model=reactor \
  -Wl,--lto-O3,-mllvm,-inline-threshold=600
# It gains a tenth in speed. WASM_OPT=true skips it.
wasm_optimize = $(WASM_OPT) -O2 --low-memory-unused $(addprefix --enable-,sign-ext nontrapping-float-to-int mutable-globals) $@ -o $@

# Pages that students get have this engine, so it leaves out the examples, which have solutions.
$(WASM)/ormsc.wasm: $(WASM)/wasm/engine.o $(WASM_LIBRARY) $(WASM_LIBRARIES) wasm/rules.mk
	$(call step,LINK)
	$(Q)$(call wasm_link,4) $$(grep -o 'ormsc_[a-z_]*(' include/ormsc.h | grep -v ormsc_example | sed 's/\(.*\)(/-Wl,--export=\1/')
	$(Q)$(wasm_optimize)

$(WASM)/engine.html: wasm/live_engine.sh $(WASM)/ormsc.wasm $(WASM)/NOTICES.txt $(wildcard wasm/*.js)
	$(call step,PACK)
	$(Q)sh $< $(VERSION) $(WASM) >$@

WASM_EMULATED := -D_WASI_EMULATED_GETPID -D_WASI_EMULATED_SIGNAL
$(WASM_COMMAND): WASM_LANGUAGE += $(WASM_EMULATED)
$(WASM)/command.wasm: $(WASM_COMMAND) $(WASM_LIBRARY) $(WASM_LIBRARIES) wasm/rules.mk
	$(call step,LINK)
	$(Q)$(call wasm_link,256) -Wl,--export=__main_void,--export=__stack_pointer -lwasi-emulated-signal
	$(Q)$(wasm_optimize)

# ---- The package. $(WASM)/package is what it holds, and npm/ormsc.js there is the command ----

NPM_PACKAGE := $(BUILD)/ormsc-$(VERSION).tgz
npm: $(NPM_PACKAGE)

$(NPM_PACKAGE): $(WASM)/command.wasm $(WASM)/engine.html $(BUILD)/playground.html $(WASM)/NOTICES.txt wasm/instance.js $(wildcard wasm/npm/*) LICENSE SPEC.md
	$(call step,PACK)
	$(Q)rm -rf $(WASM)/package && mkdir -p $(WASM)/package/npm
	$(Q)cp $(filter-out wasm/npm/%,$^) wasm/npm/README.md $(WASM)/package && cp wasm/npm/*.js $(WASM)/package/npm
	$(Q)sed 's/@VERSION@/$(VERSION)/' wasm/npm/package.json >$(WASM)/package/package.json
	$(Q)chmod -R a+rX $(WASM)/package && chmod 755 $(WASM)/package/npm/ormsc.js && tar -czf $@ -C $(WASM) package

# These are about native kernels, the native command's clock and `ulimit`, libzip, or the project's scripts.
NATIVE_TESTS := tests/cases/native $(patsubst %,tests/cli/%.md,native limits zips layers runner setup)
# Node.js takes long to start, so `test-npm` has only the pages that rest on wasm/command/ and wasm/npm/.
NPM_PAGES := $(patsubst %,tests/cli/%.md,arguments class fmt grade grade_fairness lsp page play reading width)
test-npm-all: NPM_PAGES := $(wildcard tests/cli/*.md)
NPM_ONLY ?= tests/npm/command.md $(filter-out $(NATIVE_TESTS),$(NPM_PAGES) $(wildcard tests/cases/*)) examples
test-npm test-npm-all: $(NPM_PACKAGE) wasm $(BUILD)/ormsc $(BUILD)/tests/run
	$(Q)sh tests/npm/run.sh $(BUILD) $(NPM_PACKAGE) $(NPM_ONLY)

# ---- The form of the code. libraries/errors.c is compiled as a part of GMP ----

lint-wasm: $(WASM_LIBRARIES) $(PARSERS)
	$(Q)clang-format --dry-run --Werror $(call files_under,wasm,*.[ch])
	$(Q)clang-tidy --quiet --header-filter='^(\./)?wasm/' $(wildcard wasm/*.c wasm/command/*.c) -- --target=wasm32-wasi \
	  $(WASM_LANGUAGE) $(WASM_EMULATED) $(WASM_WARNINGS) -Wno-missing-prototypes -fno-caret-diagnostics
