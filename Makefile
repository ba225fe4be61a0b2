BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
ALL_CFLAGS = -std=c17 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE -I. -I$(BUILD) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LIBS := -lgmp -lyajl -lm -lpthread -ldl

SOURCES := $(filter-out runtime/cli/main.c,$(wildcard support/*.c lang/*.c lang/*/*.c runtime/*/*.c runtime/*/*/*.c))
GENERATED := $(patsubst %.y,$(BUILD)/%.c,$(wildcard lang/*.y)) $(patsubst %.l,$(BUILD)/%.c,$(wildcard lang/*.l))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(GENERATED:.c=.o)
TEST_SOURCES := $(wildcard tests/unit/*.c tests/property/*.c)
TEST_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/helpers/*.c))
TESTS := $(TEST_SOURCES:%.c=$(BUILD)/%)

.PHONY: all test clean
.SECONDARY:

all: $(BUILD)/libormsc.a $(if $(wildcard runtime/cli/main.c),$(BUILD)/ormsc)

$(BUILD)/ormsc: $(BUILD)/runtime/cli/main.o $(BUILD)/libormsc.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libormsc.a: $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/tests/helpers.a: $(TEST_HELPERS)
	@mkdir -p $(@D) && rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(filter $(BUILD)/lang/%,$(OBJECTS)): | $(GENERATED)

$(BUILD)/lang/%.c: lang/%.y
	@mkdir -p $(@D)
	bison -Wall --defines=$(@:.c=.h) -o $@ $<

$(BUILD)/lang/%.c: lang/%.l
	@mkdir -p $(@D)
	flex --header-file=$(@:.c=.h) -o $@ $<

$(GENERATED:.c=.o): %.o: %.c
	$(CC) $(ALL_CFLAGS) -w -MMD -MP -c -o $@ $<

$(TESTS): %: %.o $(BUILD)/tests/helpers.a $(BUILD)/libormsc.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka $(LIBS)

test: all $(TESTS)
	@for test in $(TESTS); do $$test || exit 1; done

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(TESTS:=.d) $(TEST_HELPERS:.o=.d) $(BUILD)/runtime/cli/main.d
