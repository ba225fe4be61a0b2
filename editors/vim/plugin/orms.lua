-- Neovim starts `ormsc lsp` for .orms files. Vim passes over this file.
local group = vim.api.nvim_create_augroup("orms", {})

---@type integer?
local client_id

--- One server has all the files, so that it sees the unsaved changes of those that are imported.
---@return table? client
local function server()
  if vim.fn.executable("ormsc") == 0 then return nil end
  if not (client_id and vim.lsp.get_client_by_id(client_id)) then
    local config = { name = "ormsc", cmd = { "ormsc", "lsp" } }
    client_id = vim.lsp.start and vim.lsp.start(config) or vim.lsp.start_client(config)
  end
  return client_id and vim.lsp.get_client_by_id(client_id)
end

vim.api.nvim_create_autocmd("FileType", {
  group = group,
  pattern = "orms",
  callback = function(event)
    local client = server()
    if not client then return end
    vim.lsp.buf_attach_client(event.buf, client.id)
    vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
    vim.bo[event.buf].tagfunc = "v:lua.vim.lsp.tagfunc"
  end,
})

-- The standard modules are in no folder: the server has their text.
vim.api.nvim_create_autocmd("BufReadCmd", {
  group = group,
  pattern = "ormsc://*",
  callback = function(event)
    local client = server()
    if not client then return end
    local text
    client.rpc.request("workspace/textDocumentContent", { uri = event.match }, function(_, content)
      text = content and content.text or ""
    end)
    vim.wait(5000, function() return text ~= nil end, 10)
    local options = vim.bo[event.buf]
    options.modifiable = true
    vim.api.nvim_buf_set_lines(event.buf, 0, -1, false, vim.split((text or ""):gsub("\n$", ""), "\n"))
    options.buftype, options.modified, options.modifiable = "nofile", false, false
    options.filetype = "orms"
  end,
})
