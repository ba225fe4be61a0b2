# The help on the language's own words is taken from the manual, in this order of preference.
MANUAL := docs/glossary.md docs/builtins.md SPEC.md
EMBEDDED += $(BUILD)/embedded/manual.c

$(BUILD)/embedded/manual.c: runtime/tools/lsp/manual.awk $(MANUAL) $(wildcard docs/*.md)
	$(call step,EMBED)
	$(Q)LC_ALL=C awk -v tables='$(MANUAL)' -f $< $(MANUAL) $(filter-out $(MANUAL),$(sort $(wildcard docs/*.md))) >$@
