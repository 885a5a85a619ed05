-- Hands what other language servers and linters found to tandem, for agents to see.
local projects = require('tandem.projects')

local M = {}

---@type table<integer, boolean> By buffer.
local scheduled = {}

---@param buffer integer
---@param line integer
---@param byte integer
---@return { line: integer, character: integer } position In UTF-16.
local function position(buffer, line, byte)
  local before = (vim.api.nvim_buf_get_lines(buffer, line, line + 1, false)[1] or ''):sub(1, byte)
  local _, characters = before:gsub('[^\128-\191]', '')
  local _, surrogate_pairs = before:gsub('[\240-\247]', '')
  return { line = line, character = characters + surrogate_pairs }
end

---@param buffer integer
local function send(buffer)
  local project = vim.api.nvim_buf_is_loaded(buffer) and projects.of(buffer)
  if not project or vim.bo[buffer].buftype ~= '' then return end
  local list = {}
  for _, found in ipairs(vim.diagnostic.get(buffer)) do
    if not vim.diagnostic.get_namespace(found.namespace).name:match('^n?vim%.lsp%.tandem%.') then
      table.insert(list, {
        range = {
          start = position(buffer, found.lnum, found.col),
          ['end'] = position(buffer, found.end_lnum or found.lnum, found.end_col or found.col),
        },
        severity = found.severity,
        message = found.message,
        source = found.source,
        code = found.code,
      })
    end
  end
  projects.send(
    project,
    'notify',
    'tandem/publishDiagnostics',
    { uri = vim.uri_from_bufnr(buffer), diagnostics = list }
  )
end

---@param buffer integer
function M.hand_in(buffer)
  if scheduled[buffer] then return end
  scheduled[buffer] = true
  vim.schedule(function()
    scheduled[buffer] = nil
    send(buffer)
  end)
end

return M
