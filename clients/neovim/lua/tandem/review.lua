-- Edits and commands that wait for the user's yes. A question never takes the cursor, so that no
-- key meant for a file can answer it.
local buffers = require('tandem.buffers')
local projects = require('tandem.projects')
local ui = require('tandem.ui')

local M = {}

---@class tandem.Review
---@field id string
---@field kind 'edit'|'command'
---@field summary string
---@field detail string
---@field files { uri: string, path: string, before?: string, after?: string }[]
---@field project tandem.Project
---@field buffer? integer That of its diff or command.
---@field sides integer[] Those that show its files side by side.

---@type tandem.Review[] Oldest first.
local pending = {}

---@param review tandem.Review
local function close_sides(review)
  vim.tbl_map(ui.close, review.sides)
  review.sides = {}
end

---@param is_over fun(review: tandem.Review): boolean
local function close(is_over)
  for index = #pending, 1, -1 do
    if is_over(pending[index]) then
      local review = table.remove(pending, index)
      close_sides(review)
      if review.buffer then ui.close(review.buffer) end
    end
  end
end

---The one that the cursor is in, or else the only one.
---@return tandem.Review?
local function chosen()
  local buffer = vim.api.nvim_get_current_buf()
  for _, review in ipairs(pending) do
    if review.buffer == buffer or vim.tbl_contains(review.sides, buffer) then return review end
  end
  if #pending == 1 then return pending[1] end
  ui.fail(#pending == 0 and 'nothing is waiting' or 'several are waiting; go to the window of one')
end

---@param buffer integer
local function map_keys(buffer)
  ui.map(buffer, {
    gA = function() M.answer(true) end,
    gR = function() M.answer(false) end,
    gC = M.compare,
  })
end

---@param review tandem.Review
---@return integer? window
local function open(review)
  local window = review.buffer and vim.fn.win_findbuf(review.buffer)[1]
  if window then return window end
  local is_edit = review.kind == 'edit'
  local keys = is_edit and '# gA applies, gR rejects, gC compares side by side'
    or '# gA runs, gR rejects'
  local lines =
    vim.list_extend({ '# ' .. ui.one_line(review.summary), keys }, ui.lines_of(review.detail))
  review.buffer = ui.scratch('review', lines, is_edit and 'diff' or 'sh')
  map_keys(review.buffer)
  return ui.split(review.buffer)
end

---@param project tandem.Project
---@param review tandem.Review
---@return table result
function M.on_request(project, review)
  review.project, review.sides = project, {}
  table.insert(pending, review)
  project.on_exit = function()
    close(function(other) return other.project == project end)
  end
  if not open(review) then ui.say('an agent is waiting; see :Tandem review') end
  return { deferred = true }
end

---@param params { id: string }
function M.on_withdrawal(_, params)
  close(function(review) return review.id == params.id end)
end

---@param approved boolean
function M.answer(approved)
  local review = chosen()
  if not review then return end
  projects.send(
    review.project,
    'notify',
    'tandem/reviewed',
    { id = review.id, approved = approved }
  )
  M.on_withdrawal(review.project, review)
end

---Opens each again if it was closed, and goes to the oldest.
function M.show()
  if #pending == 0 then return ui.fail('nothing is waiting') end
  local windows = vim.tbl_map(open, pending)
  if windows[1] then vim.api.nvim_set_current_win(windows[1]) end
end

---Opens a tab page for each file, with its text before and after.
function M.compare()
  local review = chosen()
  if not review then return end
  close_sides(review)
  for _, file in ipairs(review.files) do
    if type(file.before) == 'string' or type(file.after) == 'string' then
      local original = buffers.find(file.uri)
      for _, side in ipairs({ { 'before', 'tab' }, { 'after', 'vertical rightbelow' } }) do
        local text = type(file[side[1]]) == 'string' and file[side[1]] or ''
        local buffer = ui.scratch(
          side[1] .. '/' .. file.path,
          ui.lines_of(text),
          original and vim.bo[original].filetype
        )
        table.insert(review.sides, buffer)
        map_keys(buffer)
        vim.cmd(side[2] .. ' split')
        vim.api.nvim_win_set_buf(0, buffer)
        vim.cmd('diffthis')
      end
    else
      ui.fail(file.path .. ' is binary or too large to compare')
    end
  end
end

---@return integer
function M.count() return #pending end

return M
