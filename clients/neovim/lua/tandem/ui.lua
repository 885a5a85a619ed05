-- Messages and read-only windows. What agents wrote is only ever put in them as text.
local M = {}

---@param text string
---@return string
function M.one_line(text) return (text:gsub('%c', ' ')) end

---@param message string
---@param level? integer
function M.say(message, level)
  vim.notify('tandem: ' .. M.one_line(message), level or vim.log.levels.INFO)
end

---@param message string
---@return nil
function M.fail(message) M.say(message, vim.log.levels.WARN) end

---@param text string
---@return string[]
function M.lines_of(text) return vim.split(text:gsub('\n$', ''), '\n', { plain = true }) end

---A buffer that cannot be changed, and goes with its last window.
---@param name string
---@param lines string[]
---@param syntax? string Not a file type, which would start plugins and language servers on it.
---@return integer buffer
function M.scratch(name, lines, syntax)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].modeline = false
  vim.bo[buffer].bufhidden = 'wipe'
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo[buffer].modifiable = false
  vim.api.nvim_buf_set_name(buffer, ('tandem://%d/%s'):format(buffer, name:gsub('[^%w./-]', '_')))
  vim.bo[buffer].syntax = syntax or ''
  return buffer
end

---Shows a buffer at the bottom, and leaves the cursor where it is.
---@param buffer integer
---@return integer? window Nil where none can be opened, as in the command-line window.
function M.split(buffer)
  local height = math.min(vim.api.nvim_buf_line_count(buffer) + 1, math.floor(vim.o.lines / 2))
  local window
  vim.api.nvim_win_call(0, function()
    if not pcall(vim.cmd, ('keepalt botright %dsplit'):format(height)) then return end
    window = vim.api.nvim_get_current_win()
    vim.api.nvim_win_set_buf(window, buffer)
    -- Nothing that is being agreed to may be out of sight.
    vim.cmd('setlocal wrap nofoldenable nodiff conceallevel=0')
  end)
  if not window then M.close(buffer) end
  return window
end

---@param buffer integer
function M.close(buffer)
  if vim.api.nvim_buf_is_valid(buffer) then
    pcall(vim.api.nvim_buf_delete, buffer, { force = true })
  end
end

---@param buffer integer
---@param keys table<string, fun()>
function M.map(buffer, keys)
  for key, action in pairs(keys) do
    vim.keymap.set('n', key, action, { buffer = buffer, nowait = true })
  end
end

return M
