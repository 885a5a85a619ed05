-- Shares this editor's buffers with the agents that use tandem. See :help tandem.
local buffers = require('tandem.buffers')
local diagnostics = require('tandem.diagnostics')
local history = require('tandem.history')
local projects = require('tandem.projects')
local renames = require('tandem.renames')
local review = require('tandem.review')
local shells = require('tandem.shells')
local ui = require('tandem.ui')

local M = {}

---@class tandem.Options
---@field cmd? string[] The command that serves LSP.
---@field companion? boolean Leave navigation and diagnostics to other language servers.
---@field review? boolean Ask before each edit, whatever tandem's settings say.
---@field review_commands? boolean The same for each command.
---@field save? boolean Save buffers when an agent asks.
---@field diagnostics? boolean Hand other sources' diagnostics to agents.
---@field root? fun(folder: string): string? The project that a folder belongs to, if any.

---@type tandem.Options
local defaults = {
  cmd = { 'tandem', 'lsp' },
  companion = true,
  review = false,
  review_commands = false,
  save = true,
  diagnostics = true,
  root = projects.find_root,
}

---@type table<string, fun(project: tandem.Project, params: table): any>
local handlers = {
  ['tandem/review'] = review.on_request,
  ['$/cancelRequest'] = review.on_withdrawal,
  ['tandem/save'] = buffers.on_save,
  ['tandem/edited'] = buffers.on_edit,
  ['tandem/status'] = function(project, status) project.status = status end,
  ['tandem/shells'] = function(project, params) project.shells = params.shells end,
}

---@param switch? string
local function review_command(switch)
  if not switch then return review.show() end
  if switch ~= 'on' and switch ~= 'off' then return ui.fail('review takes "on" or "off"') end
  projects.set_review(switch == 'on')
end

---@type table<string, fun(argument?: string)>
local commands = {
  apply = function() review.answer(true) end,
  attach = shells.attach,
  compare = review.compare,
  history = history.show,
  redo = function(number) history.revert('redo', number) end,
  reject = function() review.answer(false) end,
  review = review_command,
  undo = function(number) history.revert('undo', number) end,
}

---@return string[]
local function command_names()
  local names = vim.tbl_keys(commands)
  table.sort(names)
  return names
end

---@param call { args: string }
local function run(call)
  local name, argument = call.args:match('^%s*(%S*)%s*(.-)%s*$')
  if not commands[name] then
    return ui.fail('use one of ' .. table.concat(command_names(), ', '))
  end
  commands[name](argument ~= '' and argument or nil)
end

---@param typed string
---@param line string
---@return string[]
local function complete(typed, line)
  local name = line:match('Tandem%s+(%S+)%s')
  local words = name and ({ attach = shells.ids(), review = { 'on', 'off' } })[name]
  return vim.tbl_filter(
    function(word) return vim.startswith(word, typed) end,
    name and (words or {}) or command_names()
  )
end

---@param given table
---@return string? problem
local function check(given)
  for name, value in pairs(given) do
    if defaults[name] == nil then return ('there is no option %s'):format(name) end
    if type(value) ~= type(defaults[name]) then
      return ('the option %s must be a %s'):format(name, type(defaults[name]))
    end
  end
  if given.cmd and type(given.cmd[1]) ~= 'string' then return 'cmd must start with a program' end
end

---@param options? tandem.Options
function M.setup(options)
  local problem = check(options or {})
  if problem then return ui.fail(problem .. '; see :help tandem-setup') end
  options = vim.tbl_extend('force', defaults, options or {})
  projects.configure(options, handlers, options.diagnostics and diagnostics.hand_in or nil)
  vim.api.nvim_create_user_command('Tandem', run, { nargs = '*', complete = complete })

  local group = vim.api.nvim_create_augroup('tandem', { clear = true })
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      callback = function(event) callback(event.buf) end,
    })
  end
  on({ 'BufReadPost', 'BufNewFile', 'BufWritePost' }, projects.attach)
  on('BufFilePre', renames.before)
  on('BufFilePost', renames.after)
  on('BufUnload', renames.on_unload)
  if options.diagnostics then on('DiagnosticChanged', diagnostics.hand_in) end
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    projects.attach(buffer)
  end
end

---For a status line: what waits for an answer, or how far the index is. Empty outside a project.
---@return string
function M.status()
  local waiting, project = review.count(), projects.of(vim.api.nvim_get_current_buf())
  if waiting > 0 then return ('tandem: %d to review'):format(waiting) end
  if not (project and project.status) then return '' end
  if project.status.state == 'ready' then return 'tandem' end
  return ('tandem: indexing %d/100'):format(project.status.percent)
end

return M
