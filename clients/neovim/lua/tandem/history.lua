-- The project's transactions: listing, showing and reverting them.
local projects = require('tandem.projects')
local ui = require('tandem.ui')

local M = {}

---@param name 'history'|'undo'|'redo'
---@param number? string|integer
---@param on_data fun(data: table, project: tandem.Project)
local function execute(name, number, on_data)
  if number and not tostring(number):match('^%d+$') then
    return ui.fail(name .. " takes a transaction's number; see :Tandem history")
  end
  local project = projects.require_current()
  if not project then return end
  local params = { command = 'tandem.' .. name, arguments = { { transaction = tonumber(number) } } }
  local sent = projects.send(
    project,
    'request',
    'workspace/executeCommand',
    params,
    function(problem, data)
      if problem then return ui.fail(problem.message) end
      on_data(data, project)
    end
  )
  if not sent then ui.fail('the daemon has not answered yet; see :checkhealth tandem') end
end

---@param files { file: string, added: integer, removed: integer }[]
---@return string
local function describe_files(files)
  return table.concat(
    vim.tbl_map(
      function(file) return ('%s +%d -%d'):format(file.file, file.added, file.removed) end,
      files
    ),
    ', '
  )
end

---@param entry table
---@return string
local function describe(entry)
  return ui.one_line(
    ('%d  %s  %s  %s%s%s'):format(
      entry.transaction,
      entry.time,
      entry.author,
      describe_files(entry.files),
      entry.description ~= '' and ': ' .. entry.description or '',
      entry.state == 'undone' and ' (undone)' or ''
    )
  )
end

---@param project tandem.Project
---@param buffer integer
local function enter(project, buffer)
  vim.b[buffer].tandem_folder = project.folder
  ui.map(buffer, { q = function() ui.close(buffer) end })
  local window = ui.split(buffer)
  if window then vim.api.nvim_set_current_win(window) end
end

---@param action fun(number: string)
---@return fun()
local function on_this_line(action)
  return function()
    local number = vim.api.nvim_get_current_line():match('^%d+')
    if number then action(number) end
  end
end

---Lists the transactions, or shows the diff of one.
---@param number? string
function M.show(number)
  execute('history', number, function(data, project)
    local lines = vim.tbl_map(describe, data.transactions)
    if #lines == 0 then return ui.say('nothing has been edited yet') end
    if number then
      vim.list_extend(lines, ui.lines_of(data.diff or ''))
      return enter(project, ui.scratch('transaction/' .. number, lines, 'diff'))
    end
    table.insert(lines, '# <CR> shows, U undoes, q closes')
    if data.hasMore then table.insert(lines, '# `tandem history` can list older ones') end
    local buffer = ui.scratch('history', lines)
    ui.map(buffer, {
      ['<CR>'] = on_this_line(M.show),
      U = on_this_line(function(chosen)
        M.revert('undo', chosen)
        ui.close(buffer)
      end),
    })
    enter(project, buffer)
  end)
end

---@param name 'undo'|'redo'
---@param number? string By default the last one.
function M.revert(name, number)
  execute(
    name,
    number,
    function(data)
      ui.say(
        ('%s: %s'):format(
          name,
          #data.files > 0 and describe_files(data.files) or 'no file had to change'
        )
      )
    end
  )
end

return M
