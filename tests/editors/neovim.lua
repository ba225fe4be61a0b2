-- Neovim's own client works with the server, as it would for someone who types. See run.sh.
local PATIENCE = 60000

local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), "found " .. vim.inspect(found) .. ", wanted " .. vim.inspect(wanted))
end

local function client()
  return (vim.lsp.get_clients or vim.lsp.get_active_clients)()[1]
end

local function edit(name, lines, format)
  vim.cmd("hide edit " .. name)
  assert(vim.wait(PATIENCE, function() return client() and client().initialized end, 10), "no server")
  vim.bo.fileformat = format or "unix"
  vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
  return vim.api.nvim_get_current_buf()
end

-- Puts the cursor on the first match, or on its `\zs`.
local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") > 0, pattern)
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  local reply = assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, PATIENCE))[client().id]
  assert(not reply.error, vim.inspect(reply.error))
  return reply.result
end

-- Each as {the text that is underlined, the first line of its message, its severity}.
local function problems(buffer)
  ask("documentSymbol") -- its reply comes after the diagnostics of all changes so far
  return vim.tbl_map(function(each)
    local line = vim.api.nvim_buf_get_lines(buffer, each.lnum, each.lnum + 1, true)[1]
    return { line:sub(each.col + 1, each.end_col), each.message:match("[^\n]*"), each.severity }
  end, vim.diagnostic.get(buffer))
end

local function completions()
  local labels = {}
  for _, item in ipairs(ask("completion").items) do labels[item.label] = true end
  return labels
end

local function jump()
  local location = ask("definition")
  if vim.lsp.util.show_document then
    vim.lsp.util.show_document(location, "utf-16", { focus = true })
  else
    vim.lsp.util.jump_to_location(location, "utf-16")
  end
  return { vim.fn.expand("%:t"), vim.fn.getline("."):sub(vim.fn.col(".")) }
end

local TANK = {
  "# A tank that is filled by the bucket.",
  "model Tank {",
  "  param size = 5    # in litres",
  "  state level: 0..size = 0",
  "  decision add(k in 1..2) {",
  "    when level + k <= size",
  "    next level = level + k",
  "  }",
  "  terminal level == size",
  "  minimize steps",
  "}",
}

local tests = {}
local function test(name, run) table.insert(tests, { name = name, run = run }) end

test("errors and warnings come and go with the typing", function()
  local buffer = edit("tank.orms", TANK)
  expect(problems(buffer), {})
  vim.cmd("6s/level/levl/")
  expect(problems(buffer), { { "levl", "unknown name `levl`", vim.diagnostic.severity.ERROR } })
  vim.cmd("6s/levl/level/ | $put ='print [1,000]'")
  expect(problems(buffer), { { ",", "this comma separates two numbers", vim.diagnostic.severity.WARN } })
  expect(vim.fn.filereadable("tank.orms"), 0)
end)

test("places are right after wide characters and loose accents, with CRLF", function()
  local lines = { "let cafe\u{301} = 1", 'print "😀é", cafe\u{301}, oops; let z = 2', 'print "😀😀", z' }
  local buffer = edit("wide.orms", lines, "dos")
  expect(problems(buffer)[1][1], "oops")
  go_to("z$")
  expect(jump(), { "wide.orms", "z = 2" })
end)

test("completion fits the place in a half-written model", function()
  edit("half.orms", { unpack(TANK, 1, 5) })
  vim.cmd("set virtualedit=onemore | $put ='    wh' | call cursor(6, 99)")
  local words = completions()
  expect({ words.when, words.next, words.state, words.level }, { true, true, nil, nil })
  vim.cmd("s/wh/when 1 + / | call cursor(6, 99)")
  words = completions()
  expect({ words.k, words.level, words.abs, words.next }, { true, true, true, nil })
end)

test("hovering shows a declaration with its comment, and the manual", function()
  edit("hover.orms", vim.list_extend({ "print Tank.size, binomial(4, 2)" }, TANK))
  go_to("size")
  expect(ask("hover").contents.value, "```orms\nparam size = 5\n```\n\nin litres")
  go_to("binomial")
  assert(ask("hover").contents.value:find("the ways to choose `k`.*```orms\n.*binomial%("))
end)

test("imports are read from the disk, and from unsaved buffers", function()
  vim.fn.writefile({ "", "def twice(x) = 2 * x" }, "saved.orms")
  local main = edit("main.orms", { 'import "saved.orms"', 'import "new.orms" as n', "print twice(n.one)" })
  expect(problems(main)[1][1], '"new.orms"')
  edit("new.orms", { "let one = 1" })
  expect(problems(main), {})
  vim.fn.append("$", "let two = nothing")
  expect(problems(main), { { '"new.orms"', "in new.orms, line 2: unknown name `nothing`", 1 } })
  vim.cmd("hide buffer " .. main)
  go_to("n\\.\\zsone")
  expect(completions(), { one = true, two = true })
  expect(jump(), { "new.orms", "one = 1" })
  vim.cmd("hide buffer " .. main)
  go_to("twice")
  expect(jump(), { "saved.orms", "twice(x) = 2 * x" })
end)

test("a standard module opens at the declaration", function()
  edit("nim.orms", { "import heaps", "solve Nim(3)" })
  go_to("Nim")
  expect(jump(), { "heaps.orms", "Nim {" })
  expect(vim.bo.modifiable, false)
end)

test("the outline has the model and its parts", function()
  edit("outline.orms", TANK)
  local names = vim.tbl_map(function(item) return item.text end, vim.lsp.util.symbols_to_items(ask("documentSymbol"), 0))
  expect(names, { "[Class] Tank", "[Variable] size", "[Field] level", "[Method] add" })
end)

test("formatting gives the usual layout back", function()
  for _, format in ipairs({ "unix", "dos" }) do
    local untidy = vim.tbl_map(function(line) return (vim.trim(line):gsub(" ([=+]) ", "%1")) end, TANK)
    local buffer = edit(format .. ".orms", untidy, format)
    vim.lsp.util.apply_text_edits(ask("formatting"), buffer, "utf-16")
    expect(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), TANK)
    expect(ask("formatting"), {})
  end
end)

local failures = 0
for _, each in ipairs(tests) do
  local passed, reason = pcall(each.run)
  if not passed then failures = failures + 1 end
  io.stdout:write(passed and "ok    " or "FAIL  ", each.name, passed and "" or ": " .. tostring(reason), "\n")
end
vim.cmd(failures == 0 and "qall!" or "cquit")
