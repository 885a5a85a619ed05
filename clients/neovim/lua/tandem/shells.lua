-- Joins an agent's shell in a terminal window.
local projects = require('tandem.projects')
local ui = require('tandem.ui')

local M = {}

---@return string[]
function M.ids()
  local project = projects.current()
  return vim.tbl_map(function(shell) return shell.shellId end, project and project.shells or {})
end

---@param project tandem.Project
---@param id string
---@return string[] command A list, so that no shell reads the id.
local function attach_command(project, id)
  local command = {}
  for _, word in ipairs(projects.options.cmd) do
    if word == 'lsp' then break end
    table.insert(command, word)
  end
  if not vim.tbl_contains(command, '--root') then
    vim.list_extend(command, { '--root', project.status.root })
  end
  return vim.list_extend(command, { 'attach', '--', id })
end

---@param id? string It may be left out if there is only one shell.
function M.attach(id)
  local project = projects.require_current()
  if not project then return end
  local ids = M.ids()
  if #ids == 0 then return ui.fail('no shell is open') end
  id = id or (#ids == 1 and ids[1] or nil)
  if not vim.tbl_contains(ids, id) then
    return ui.fail('name one of the shells: ' .. table.concat(ids, ', '))
  end

  vim.cmd('botright new')
  vim.bo.modeline = false
  vim.b.tandem_folder = project.folder
  if vim.fn.has('nvim-0.11') == 1 then
    vim.fn.jobstart(attach_command(project, id), { term = true })
  else
    vim.fn.termopen(attach_command(project, id))
  end
end

return M
