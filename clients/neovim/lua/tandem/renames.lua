-- Follows a buffer through :saveas and :file. Neovim would leave its old name open, and agents
-- would go on seeing unsaved text there.
local projects = require('tandem.projects')

local M = {}

---@type table<integer, boolean> The buffers that are open under a name given here.
local renamed = {}

local line_endings = { unix = '\n', dos = '\r\n', mac = '\r' }

---@param buffer integer
---@param method string
---@param document table
---@return boolean sent
local function tell(buffer, method, document)
  local project = vim.bo[buffer].buftype == '' and projects.of(buffer)
  if not project then return false end
  document.uri = vim.uri_from_bufnr(buffer)
  return projects.send(project, 'notify', 'textDocument/' .. method, { textDocument = document })
end

---@param buffer integer
function M.before(buffer) tell(buffer, 'didClose', {}) end

---@param buffer integer
function M.after(buffer)
  local ending = line_endings[vim.bo[buffer].fileformat]
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), ending)
  renamed[buffer] = tell(buffer, 'didOpen', {
    languageId = vim.bo[buffer].filetype,
    version = vim.lsp.util.buf_versions[buffer] or 0,
    text = vim.bo[buffer].endofline and text .. ending or text,
  })
  projects.attach(buffer)
end

---@param buffer integer
function M.on_unload(buffer)
  if renamed[buffer] then tell(buffer, 'didClose', {}) end
  renamed[buffer] = nil
end

return M
