-- What `.ci/editor` does in Neovim. A failed assertion ends it with status 1.

local function wait_for(what, holds)
  assert(vim.wait(10000, holds, 10), "timed out waiting for " .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

local function has_errors()
  return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) > 0
end

vim.fn.writefile({
  "<!-- triglot: authority -->",
  "",
  "| From | Event | To |",
  "|---|---|---|",
  "| Shut | 🔑 開ける | Open |",
  "| Open | burn | Gone |",
  "",
  "```mermaid",
  "stateDiagram-v2",
  "    Shut --> Open: 🔑 開ける",
  "    Open --> Gone: burn",
  "```",
}, "door.md")
vim.cmd("filetype on | edit door.md")
wait_for("the server", function()
  return #vim.lsp.get_clients({ bufnr = 0, name = "triglot" }) == 1
end)

vim.fn.append(6, "| Open | slam | Shut |")
wait_for("a finding", has_errors)
assert(vim.diagnostic.get(0)[1].message:find("slam"))

vim.fn.cursor(7, 1)
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.startswith(action.title, "Sync")
  end,
})
wait_for("sync", function()
  return line(13) == "    Open --> Shut: slam" and not has_errors()
end)

vim.fn.cursor(11, 15)
vim.lsp.buf.definition()
wait_for("the counterpart", function()
  return vim.fn.line(".") == 5
end)
assert(line(5):sub(vim.fn.col(".")) == "Open |", "the cursor is not on the state")

vim.lsp.buf.rename("Ajar")
wait_for("the rename", function()
  return line(5) == "| Shut | 🔑 開ける | Ajar |" and line(12) == "    Ajar --> Gone: burn"
end)
assert(vim.bo.modified, "all of this was to be in an unsaved buffer")
