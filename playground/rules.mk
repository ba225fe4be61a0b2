# make playground        builds $(BUILD)/playground.html, which is all of ormsc in one page
# make test-playground   checks its sources, and uses it in Chromium and Firefox; SCREENSHOTS=FOLDER keeps pictures
# make bench-playground  times its first answer

PLAYGROUND := $(BUILD)/playground.html
PLAYGROUND_PACKAGES := playground/node_modules/.package-lock.json

.PHONY: playground test-playground bench-playground
playground: $(PLAYGROUND)

$(PLAYGROUND_PACKAGES): playground/package-lock.json
	$(call step,NPM)
	$(Q)sh scripts/need.sh npm npm >/dev/null
	$(Q)cd playground && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null

$(PLAYGROUND): $(PLAYGROUND_PACKAGES) $(WASM)/ormsc.wasm $(WASM)/NOTICES.txt playground/index.html README.md SPEC.md \
  $(wildcard playground/src/* playground/style/* playground/bundle/* wasm/*.js docs/*.md editors/vscode/syntaxes/*) \
  $(call files_under,examples,*.*)
	$(call step,PAGE)
	$(Q)node playground/bundle/main.js $(WASM) $@

test-playground: $(PLAYGROUND) $(BUILD)/ormsc
	$(Q)sh playground/tests/run.sh $<

bench-playground: $(PLAYGROUND)
	$(Q)sh playground/tests/run.sh $< bench
