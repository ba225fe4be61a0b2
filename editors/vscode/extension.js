// Starts `ormsc lsp`, and runs a file in the terminal. Unless the settings name another, the command is the
// WebAssembly one in server/, run by the Node.js that is inside VS Code.
const path = require("node:path");
const vscode = require("vscode");
const {LanguageClient} = require("vscode-languageclient/node");

/** The scheme of the standard modules, whose text only the server has. */
const MODULE_SCHEME = "ormsc";

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {vscode.ExtensionContext} context @param {string[]} words
 * @returns {{command: string, args: string[], env: Record<string, string>}}
 */
function commandLine(context, words) {
  const installed = vscode.workspace.getConfiguration("orms").get("command", "");
  if (installed) return {command: installed, args: words, env: {}};
  const script = context.asAbsolutePath("server/npm/ormsc.js");
  return {command: process.execPath, args: [script, ...words], env: {ELECTRON_RUN_AS_NODE: "1"}};
}

/** @param {vscode.ExtensionContext} context */
async function runFile(context) {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) return;
  if (document.uri.scheme !== "file")
    return void vscode.window.showInformationMessage("Save this file first.");
  await vscode.workspace.saveAll();
  const name = path.basename(document.fileName);
  const {command, args, env} = commandLine(context, ["run", "--", name]);
  const execution = new vscode.ProcessExecution(command, args, {cwd: path.dirname(document.fileName), env});
  const task = new vscode.Task({type: "process"}, vscode.TaskScope.Workspace, name, "ormsc", execution);
  task.presentationOptions = {clear: true, echo: false, showReuseMessage: false};
  await vscode.tasks.executeTask(task);
}

/** @param {LanguageClient} server @returns {vscode.TextDocumentContentProvider} */
function moduleProvider(server) {
  return {
    async provideTextDocumentContent(uri) {
      /** @type {{text: string}} */
      const content = await server.sendRequest("workspace/textDocumentContent", {uri: uri.toString()});
      return content.text;
    },
  };
}

/** @param {vscode.ExtensionContext} context */
exports.activate = async (context) => {
  const {command, args, env} = commandLine(context, ["lsp"]);
  const files = vscode.workspace.createFileSystemWatcher("**/*.orms");
  client = new LanguageClient(
    "orms",
    "ORMS",
    {command, args, options: {env: {...process.env, ...env}}},
    {
      documentSelector: ["file", "untitled", MODULE_SCHEME].map((scheme) => ({scheme, language: "orms"})),
      synchronize: {fileEvents: files},
    },
  );
  context.subscriptions.push(
    files,
    vscode.workspace.registerTextDocumentContentProvider(MODULE_SCHEME, moduleProvider(client)),
    vscode.commands.registerCommand("orms.run", () => runFile(context)),
  );
  await client.start();
};

exports.deactivate = () => client?.stop();
