-- One LSP client for each project that has a file open.
local ui = require('tandem.ui')

local M = {}

---@class tandem.Project
---@field folder string
---@field client_id integer
---@field status? { root: string, state: string, percent: integer }
---@field shells { shellId: string, cwd: string }[]
---@field on_exit? fun()

---@type table<string, tandem.Project> By folder.
M.all = {}
---@type tandem.Options? Set by `setup`.
M.options = nil

local uv = vim.uv or vim.loop
local handlers, on_attach
---@type tandem.Project?
local last_used
local has_complained = false

---@param options tandem.Options
---@param message_handlers table<string, fun(project: tandem.Project, params: table): any>
---@param attached? fun(buffer: integer)
function M.configure(options, message_handlers, attached)
  M.options, handlers, on_attach = options, message_handlers, attached
end

---The nearest repository or folder with settings, or else the working directory if it holds
---`folder`. As for tandem itself, the home folder is no project.
---@param folder string
---@return string?
function M.find_root(folder)
  local home, cwd = uv.fs_realpath(uv.os_homedir() or '/'), vim.fn.getcwd()
  local fallback
  while folder ~= '/' and uv.fs_realpath(folder) ~= home do
    if vim.fn.fnamemodify(folder, ':t') == '.git' then return nil end
    if uv.fs_stat(folder .. '/.git') or uv.fs_stat(folder .. '/.tandem.toml') then return folder end
    if uv.fs_realpath(folder) == cwd then fallback = folder end
    folder = vim.fn.fnamemodify(folder, ':h')
  end
  return fallback
end

---Calls a method of the project's client, if that is running.
---@param project tandem.Project
---@param name 'request'|'notify'
---@return boolean sent
function M.send(project, name, ...)
  local client = vim.lsp.get_client_by_id(project.client_id)
  if not (client and client.initialized) then return false end
  if vim.fn.has('nvim-0.11') == 1 then return client[name](client, ...) end
  return client[name](...)
end

local function approval()
  return {
    edits = M.options.review and 'ask' or 'auto',
    shell = M.options.review_commands and 'ask' or 'auto',
  }
end

---@param project tandem.Project
local function send_approval(project)
  M.send(project, 'notify', 'tandem/configure', { approval = approval() })
end

---@param review boolean
function M.set_review(review)
  M.options.review = review
  for _, project in pairs(M.all) do
    send_approval(project)
  end
end

---@param project tandem.Project
---@return table
local function client_config(project)
  local capabilities = vim.lsp.protocol.make_client_capabilities()
  -- Neovim warns if the clients of a buffer differ in this, and every server has UTF-16.
  capabilities.general = { positionEncodings = { 'utf-16' } }
  return {
    name = 'tandem',
    cmd = M.options.cmd,
    root_dir = project.folder,
    capabilities = capabilities,
    -- An agent may read at any moment.
    flags = { debounce_text_changes = 0 },
    init_options = {
      companion = M.options.companion,
      features = { review = true, save = M.options.save, events = true },
      approval = approval(),
    },
    handlers = vim.tbl_map(function(handler)
      return function(_, params) return handler(project, params) end
    end, handlers),
    -- It may have been changed during the handshake.
    on_init = function() send_approval(project) end,
    on_attach = function(_, buffer)
      if on_attach then on_attach(buffer) end
    end,
    on_exit = vim.schedule_wrap(function()
      M.all[project.folder] = nil
      if last_used == project then last_used = nil end
      if project.on_exit then project.on_exit() end
    end),
  }
end

---@param folder string
---@return tandem.Project?
local function start(folder)
  if vim.fn.executable(M.options.cmd[1]) == 0 then
    if not has_complained then
      ui.fail(M.options.cmd[1] .. ' was not found; install it, or set cmd in setup()')
    end
    has_complained = true
    return nil
  end
  local project = { folder = folder, shells = {} }
  if vim.fn.has('nvim-0.11') == 1 then
    local never = function() return false end
    project.client_id =
      vim.lsp.start(client_config(project), { attach = false, reuse_client = never })
  else
    project.client_id = vim.lsp.start_client(client_config(project))
  end
  M.all[folder] = project.client_id and project
  return M.all[folder]
end

---@param folder string
---@return tandem.Project?
local function project_at(folder)
  local root = M.options.root(folder)
  return root and (M.all[root] or start(root))
end

---Does nothing unless the buffer is a file of a project.
---@param buffer integer
function M.attach(buffer)
  if not vim.api.nvim_buf_is_loaded(buffer) or vim.bo[buffer].buftype ~= '' then return end
  local file = vim.api.nvim_buf_get_name(buffer)
  if not vim.startswith(file, '/') or vim.fn.isdirectory(file) == 1 then return end
  local project = project_at(vim.fn.fnamemodify(file, ':h'))
  if not project then return end
  last_used = project
  vim.lsp.buf_attach_client(buffer, project.client_id)
end

---@param buffer integer
---@return tandem.Project?
function M.of(buffer)
  for _, project in pairs(M.all) do
    if vim.lsp.buf_is_attached(buffer, project.client_id) then return project end
  end
  return M.all[vim.b[buffer].tandem_folder or '']
end

---That of the current buffer, or else of the file opened last.
---@return tandem.Project?
function M.current() return M.of(vim.api.nvim_get_current_buf()) or last_used end

---The same, but it says so if there is none.
---@return tandem.Project?
function M.require_current()
  return M.current() or ui.fail('open a file of a project first; see :checkhealth tandem')
end

return M
