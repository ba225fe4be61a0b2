# make vsix          builds the VS Code extension, $(BUILD)/ormsc-VERSION.vsix
# make test-editors  has Neovim use the language server
# make test-vsix     checks the extension's script, and has Neovim use the server that is packed in it

VSIX := $(BUILD)/ormsc-$(VERSION).vsix
VSIX_PACKAGES := editors/vscode/node_modules/.package-lock.json

.PHONY: vsix test-editors test-vsix
vsix: $(VSIX)

$(VSIX_PACKAGES): editors/vscode/package-lock.json
	$(call step,NPM)
	$(Q)sh scripts/need.sh npm npm >/dev/null
	$(Q)cd editors/vscode && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null

$(VSIX): $(NPM_PACKAGE) $(VSIX_PACKAGES) LICENSE $(wildcard editors/vscode/*.* editors/vscode/syntaxes/*)
	$(call step,PACK)
	$(Q)sh editors/vscode/package.sh $(abspath $<) $(VERSION) $(abspath $(BUILD)/vsix) $(abspath $@)

test-editors: $(BUILD)/ormsc
	$(Q)sh tests/editors/run.sh $(abspath $<)

test-vsix: $(VSIX)
	$(Q)cd editors/vscode && npm run -s format -- --check && node_modules/.bin/tsc -p .
	$(Q)sh tests/editors/run.sh $(abspath $<)
