# make            builds build/ormsc and the library (V=1 shows the commands)
# make setup      installs the tools and libraries that are missing
# make demo       solves Prince's Pub
# make test       runs every test
# make test-browser  plays the web pages in Chromium and Firefox
# make test-handouts  compiles every example's handout with pdflatex
# make test-generated  checks generated programs against a brute force: SEEDS, MINUTES, JOBS
# make test-lrsnash  checks `equilibria` against lrsnash, of the package lrslib
# make install    honours PREFIX and DESTDIR, as does make uninstall
# make playground, make npm, make vsix  see rules.mk in playground/, wasm/ and editors/
# make dist       makes a source archive, and make deb a Debian package
# make coverage   runs the tests and reports the lines that they reach
# make fuzz       fuzzes the parsers and the evaluator, for FUZZ_SECONDS each
# make bench      times ormsc beside C, Python, Prolog, QSopt_ex and lrsnash
# make format     formats the C code and the generator; make lint checks it

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
BISON ?= bison
FLEX ?= flex

VERSION := $(shell sed -n 's/^.define ORMSC_VERSION "\(.*\)".*/\1/p' include/ormsc.h)
CORES = $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)

# Homebrew keeps its libraries, and its newer bison and flex, off the usual paths.
BREW := $(shell [ "$$(uname)" = Darwin ] && brew --prefix 2>/dev/null)
ifneq ($(BREW),)
override CPPFLAGS += -isystem $(BREW)/include
override LDFLAGS += -L$(BREW)/lib
TOOL_PATH := PATH="$(BREW)/opt/bison/bin:$(BREW)/opt/flex/bin:$$PATH"
endif

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
LANGUAGE = -std=c17 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE -I. -I$(BUILD) $(CPPFLAGS)
ALL_CFLAGS = $(LANGUAGE) $(WARNINGS) $(CFLAGS)
LIBS := -lgmp -lyajl -lm -lpthread -ldl

# $(call step,LABEL) starts a recipe: it makes the target's folder and names the step.
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
step = @mkdir -p $(@D)$(if $(V)$(SILENT),, && printf '  %-6s %s\n' $(1) $@)
Q := $(if $(V),,@)

# $(call files_under,FOLDERS,PATTERN)
files_under = $(sort $(wildcard $(foreach depth,/ /*/ /*/*/,$(addsuffix $(depth)$(2),$(1)))))

SOURCES := $(call files_under,support lang runtime,*.c)
COMMAND := $(patsubst %.c,$(BUILD)/%.o,$(wildcard runtime/cli/*.c))
PARSERS := $(patsubst %.y,$(BUILD)/%.c,$(wildcard lang/*.y)) $(patsubst %.l,$(BUILD)/%.c,$(wildcard lang/*.l))
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/*_test.c))
TEST_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/helpers/*.c))
RUNNER := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/runner/*.c))
FUZZED := $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_test.c %/libfuzzer.c,$(wildcard tests/fuzz/*.c)))
C_FILES := $(call files_under,include support lang runtime tests,*.[ch])

.PHONY: all setup demo test test-browser test-handouts test-generated test-lrsnash test-programs coverage bench fuzz format lint install uninstall dist deb clean
.SECONDARY:
.DELETE_ON_ERROR:
.SUFFIXES:

all: $(BUILD)/ormsc $(BUILD)/public/libormsc.a

# ---- Files in the binary ----

# $(call embed,NAME,FOLDER,SUFFIX) defines embedded_NAME: see runtime/host/embedded.h.
define embed
EMBEDDED += $(BUILD)/embedded/$(1).c
$(BUILD)/embedded/$(1).c: scripts/embed.sh $(call files_under,$(2),*$(3)) $(wildcard $(2)/. $(2)/*/.)
	$$(call step,EMBED)
	$(Q)sh scripts/embed.sh embedded_$(1) $(2) '$(3)' $(call files_under,$(2),*$(3)) >$$@
endef

$(eval $(call embed,stdlib,stdlib,.orms))
$(eval $(call embed,examples,examples,.orms))
$(eval $(call embed,web,web,))
$(eval $(call embed,handout,runtime/render/html,.css))
$(eval $(call embed,summary,runtime/tools/grade,.css))
include $(wildcard runtime/tools/lsp/rules.mk)

# ---- The program ----

GENERATED := $(PARSERS) $(EMBEDDED)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(GENERATED:.c=.o)
LIBRARY := $(filter-out $(COMMAND),$(OBJECTS))
ALL_OBJECTS := $(OBJECTS) $(TESTS:=.o) $(TEST_HELPERS) $(RUNNER) $(FUZZED) \
  $(BUILD)/tests/fuzz/libfuzzer.o $(BUILD)/tests/faults/failing_memory.o $(BUILD)/tests/faults/ticking_clock.o

$(BUILD)/ormsc $(BUILD)/ormsc-failing $(BUILD)/ormsc-ticking: $(COMMAND) $(BUILD)/libormsc.a
	$(call step,LINK)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBS)

$(BUILD)/libormsc.a: $(LIBRARY)
$(BUILD)/tests/helpers.a: $(TEST_HELPERS) $(filter-out %/main.o,$(COMMAND))
$(BUILD)/libormsc.a $(BUILD)/tests/helpers.a:
	$(call step,AR)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	$(call step,CC)
	$(Q)$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# gcc would pack the two doubles of a Ball into a vector by way of memory, which nearly doubles the time.
$(addprefix $(BUILD)/runtime/,number/ball.o eval/enclose.o eval/enclose_control.o eval/enclose_tables.o solve/mdp/rounding.o): ALL_CFLAGS += -fno-tree-slp-vectorize

$(GENERATED:.c=.o): %.o: %.c
	$(call step,CC)
	$(Q)$(CC) $(ALL_CFLAGS) -w -MMD -MP -c -o $@ $<

$(filter $(BUILD)/lang/%,$(OBJECTS)): | $(PARSERS)

$(BUILD)/lang/%.c: lang/%.y
	$(call step,BISON)
	$(Q)$(TOOL_PATH) $(BISON) -Wall --defines=$(@:.c=.h) -o $@ $<

$(BUILD)/lang/%.c: lang/%.l
	$(call step,FLEX)
	$(Q)$(TOOL_PATH) $(FLEX) --header-file=$(@:.c=.h) -o $@ $<

-include $(ALL_OBJECTS:.o=.d)

# ---- A first visit ----

setup:
	@$(TOOL_PATH) CC='$(CC)' FLAGS='$(CPPFLAGS) $(LDFLAGS)' \
	  DEMO_ONLY='$(if $(filter test,$(MAKECMDGOALS)),,$(filter demo,$(MAKECMDGOALS)))' sh scripts/setup.sh

# In `make setup demo`, nothing is built until setup has finished, and then every core helps.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
$(ALL_OBJECTS) $(GENERATED): | setup
MAKEFLAGS += -j$(CORES)
endif

demo: $(BUILD)/ormsc
	$(BUILD)/ormsc run examples/sequential/princes_pub.orms

# ---- Tests ----

$(TESTS): %: %.o $(BUILD)/tests/helpers.a $(BUILD)/libormsc.a
	$(call step,LINK)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) -lcmocka $(LIBS)

$(BUILD)/tests/fuzz/replay_test: $(FUZZED)
$(filter $(BUILD)/tests/faults/%,$(TESTS)): | $(BUILD)/ormsc-failing
$(BUILD)/ormsc-failing: $(BUILD)/tests/faults/failing_memory.o
$(BUILD)/ormsc-ticking: $(BUILD)/tests/faults/ticking_clock.o

$(BUILD)/tests/run: $(RUNNER) $(BUILD)/tests/helpers/process.o $(BUILD)/runtime/cli/write_file.o $(BUILD)/libormsc.a
	$(call step,LINK)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

# What `make test` runs; make test ONLY=tests/cases/games narrows it. See tests/runner/main.c.
ONLY ?= $(TESTS) tests/cases tests/cli examples $(wildcard README.md SPEC.md docs)

test-programs: $(BUILD)/ormsc $(BUILD)/ormsc-ticking $(BUILD)/tests/run $(filter $(TESTS),$(ONLY))

test: test-programs
	$(Q)PKG_CONFIG_PATH="$(abspath $(BUILD))/staged/lib/pkgconfig" $(BUILD)/tests/run $(BUILD)/ormsc $(ONLY)

test-browser: $(BUILD)/ormsc
	$(Q)sh tests/browser/run.sh $(BUILD)/ormsc

test-handouts: $(BUILD)/ormsc
	$(Q)sh tests/handouts/run.sh $(BUILD)/ormsc $(BUILD)/handouts

coverage:
	$(Q)find $(BUILD)/coverage -name '*.gcda' -exec rm {} + 2>/dev/null || true
	$(Q)$(MAKE) --no-print-directory BUILD=$(BUILD)/coverage CFLAGS='-O0 -g --coverage' test
	$(Q)sh scripts/coverage.sh $(BUILD)/coverage $(SOURCES)

PYTHON ?= python3

# make test-generated SEEDS=5000 MINUTES=60 goes on from that seed for an hour.
SEEDS ?= 1..700
test-generated: $(BUILD)/ormsc
	$(Q)$(PYTHON) -B tests/generated/run.py $(BUILD)/ormsc --seeds $(SEEDS) --failures $(BUILD)/generated \
	  $(if $(MINUTES),--minutes $(MINUTES)) $(if $(JOBS),--jobs $(JOBS))

test-lrsnash: $(BUILD)/ormsc
	$(Q)$(PYTHON) -B tests/bench/lrsnash.py $(BUILD)/ormsc

# make bench SECTIONS='c python' narrows it.
bench: $(BUILD)/ormsc
	$(Q)CC='$(CC)' $(PYTHON) -B tests/bench/run.py $(BUILD)/ormsc $(SECTIONS)

# ---- Fuzzing: see tests/fuzz/fuzz.h ----

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= source evaluator notation table json nfg efg format server sealed
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/libfuzzer.o $(FUZZED) $(BUILD)/libormsc.a
	$(call step,LINK)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

fuzz:
	$(Q)$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)' $(BUILD)/fuzz/fuzzer
	$(Q)sh scripts/fuzz.sh $(BUILD)/fuzz/fuzzer $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# ---- The form of the code ----

format:
	$(Q)clang-format -i $(C_FILES)
	$(Q)black -q tests/generated

lint: $(PARSERS)
	$(Q)sh scripts/layers.sh $(filter-out tests/%,$(C_FILES)) $(wildcard lang/*.[ly])
	$(Q)clang-format --dry-run --Werror $(C_FILES)
	$(Q)cd tests/generated && black -q --check --diff . && pyflakes3 . && mypy --no-error-summary
	$(Q)printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P $(CORES) -n 8 sh -c \
	  'clang-tidy --quiet "$$@" -- $(LANGUAGE) $(WARNINGS) -fno-caret-diagnostics' clang-tidy

# ---- Installing and packaging ----

$(BUILD)/ormsc.1: $(BUILD)/ormsc
	$(call step,MAN)
	$(Q)$< manual >$@

$(BUILD)/completion.%: $(BUILD)/ormsc
	$(call step,SHELL)
	$(Q)$< completion $* >$@

# The library as it is installed shows only the names of include/ormsc.h, so that none of its own can clash with
# a program's. Without objcopy, as on macOS, the linker hides them.
OBJCOPY ?= objcopy
$(BUILD)/public/libormsc.a: $(LIBRARY)
	$(call step,AR)
ifeq ($(shell uname),Darwin)
	$(Q)$(LD) -r -exported_symbol '_ormsc_*' -exported_symbol '_ORMSC_*' -o $(@:.a=.o) $^
else
	$(Q)$(LD) -r -o $(@:.a=.o) $^ && $(OBJCOPY) -w -G 'ormsc_*' -G 'ORMSC_*' $(@:.a=.o)
endif
	$(Q)rm -f $@ && $(AR) qcs $@ $(@:.a=.o) && rm $(@:.a=.o)

# Its paths start from its own place, so it holds under any PREFIX. Sanitizers and coverage need their flags to link.
$(BUILD)/public/ormsc.pc: include/ormsc.h Makefile
	$(call step,PC)
	$(Q)printf '%s\n' 'prefix=$${pcfiledir}/../..' 'Name: ormsc' 'Version: $(VERSION)' \
	  'Description: exact solver for sequential decisions and games' 'Cflags: -I$${prefix}/include' \
	  'Libs: -L$${prefix}/lib -lormsc $(strip $(filter -fsanitize=% --coverage,$(CFLAGS)) $(LDFLAGS) $(LIBS))' >$@

# Each is SOURCE:PLACE, under PREFIX.
ZSH_FUNCTIONS ?= share/zsh/site-functions
INSTALLED_LIBRARY = include/ormsc.h:include/ormsc.h $(BUILD)/public/libormsc.a:lib/libormsc.a \
  $(BUILD)/public/ormsc.pc:lib/pkgconfig/ormsc.pc
INSTALLED = $(BUILD)/ormsc:bin/ormsc $(INSTALLED_LIBRARY) \
  $(addsuffix :share/ormsc/engine.html,$(wildcard $(BUILD)/wasm/engine.html)) \
  $(addsuffix :share/ormsc/playground.html,$(wildcard $(BUILD)/playground.html)) \
  $(BUILD)/ormsc.1:share/man/man1/ormsc.1 \
  $(BUILD)/completion.bash:share/bash-completion/completions/ormsc \
  $(BUILD)/completion.zsh:$(ZSH_FUNCTIONS)/_ormsc \
  $(foreach file,$(wildcard editors/vim/*/*.vim),$(file):$(file:editors/vim/%=share/vim/vimfiles/%)) \
  $(foreach file,LICENSE README.md SPEC.md $(call files_under,docs,*.*),$(file):share/doc/ormsc/$(file))

# $(call sources_of,PAIRS) and $(call install_into,FOLDER,PAIRS)
sources_of = $(foreach pair,$(1),$(firstword $(subst :, ,$(pair))))
install_into = for pair in $(2); do \
	  place="$(1)/$${pair\#*:}"; \
	  case $$pair in *:bin/*) mode=755 ;; *) mode=644 ;; esac; \
	  (umask 022 && mkdir -p "$${place%/*}") && install -m $$mode "$${pair%%:*}" "$$place" || exit 1; \
	done

# The tests compile docs/library.md's program against this installation.
$(BUILD)/staged/include/ormsc.h: $(call sources_of,$(INSTALLED_LIBRARY))
	$(Q)$(call install_into,$(BUILD)/staged,$(INSTALLED_LIBRARY))
test-programs: $(if $(filter docs docs/library.md,$(ONLY)),$(BUILD)/staged/include/ormsc.h)

install: $(call sources_of,$(INSTALLED))
	$(Q)$(call install_into,$(DESTDIR)$(PREFIX),$(INSTALLED))
	@echo "Installed $(DESTDIR)$(PREFIX)/bin/ormsc"

uninstall:
	$(Q)for pair in $(INSTALLED); do rm -f "$(DESTDIR)$(PREFIX)/$${pair#*:}"; done
	$(Q)rm -rf "$(DESTDIR)$(PREFIX)/share/doc/ormsc" "$(DESTDIR)$(PREFIX)/share/ormsc"

dist:
	$(Q)sh scripts/dist.sh ormsc-$(VERSION)

deb: $(BUILD)/ormsc
	$(Q)rm -rf $(BUILD)/deb
	$(Q)$(MAKE) -s install DESTDIR=$(BUILD)/deb/root PREFIX=/usr ZSH_FUNCTIONS=share/zsh/vendor-completions
	$(Q)sh scripts/deb.sh $(BUILD)/deb $(VERSION)

# WebAssembly, the playground and the editors' packages keep their rules beside their sources.
include $(wildcard wasm/rules.mk playground/rules.mk editors/rules.mk)

clean:
	rm -rf $(BUILD)
