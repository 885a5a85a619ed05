-- Reloads the buffers that an agent changed on disk, and saves those that it asks for.
local ui = require('tandem.ui')

local M = {}

---@param uri string
---@return integer? buffer
function M.find(uri)
  local file = vim.fn.resolve(vim.uri_to_fname(uri))
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local is_file = vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].buftype == ''
    if is_file and vim.fn.resolve(vim.api.nvim_buf_get_name(buffer)) == file then return buffer end
  end
end

---@param buffer integer
---@param command string
local function run_in(buffer, command)
  vim.api.nvim_buf_call(buffer, function()
    local ok, problem = pcall(vim.cmd, command)
    if not ok then ui.fail(('%s: %s'):format(vim.fn.expand('%:.'), problem)) end
  end)
end

---@param buffer integer
local function reload(buffer)
  local views = {}
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.api.nvim_win_call(window, function() views[window] = vim.fn.winsaveview() end)
  end
  local clients = vim.tbl_filter(
    function(client) return vim.lsp.buf_is_attached(buffer, client.id) end,
    (vim.lsp.get_clients or vim.lsp.get_active_clients)()
  )
  -- The user did not ask for this, so the new text gets no say in the options.
  local modelines = vim.o.modelines
  vim.o.modelines = 0
  -- Unlike :checktime, this does not depend on the file's time having changed.
  run_in(buffer, 'silent keepalt keepjumps edit')
  vim.o.modelines = modelines
  -- :edit detaches every language server.
  for _, client in ipairs(clients) do
    vim.lsp.buf_attach_client(buffer, client.id)
  end
  for window, view in pairs(views) do
    pcall(vim.api.nvim_win_call, window, function() vim.fn.winrestview(view) end)
  end
end

---@param edit { author: string, files: { uri: string, target: string }[] }
function M.on_edit(_, edit)
  for _, file in ipairs(edit.files) do
    local buffer = file.target == 'disk' and M.find(file.uri)
    if buffer then
      local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ':.')
      if vim.fn.filereadable(name) == 0 then
        ui.fail(('%s moved or deleted %s'):format(edit.author, name))
      elseif vim.bo[buffer].modified then
        ui.fail(('%s changed %s on disk, under your unsaved text'):format(edit.author, name))
      else
        reload(buffer)
      end
    end
  end
end

---@param params { uris: string[] }
---@return table result It says nothing, since tandem looks at the disk.
function M.on_save(_, params)
  for _, uri in ipairs(params.uris) do
    local buffer = M.find(uri)
    if buffer then run_in(buffer, 'silent update') end
  end
  return vim.empty_dict()
end

return M
