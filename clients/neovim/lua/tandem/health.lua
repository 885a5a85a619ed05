-- :checkhealth tandem
local projects = require('tandem.projects')

local M = {}

---@param level 'start'|'ok'|'info'|'warn'|'error'
---@param message string
local function report(level, message, ...)
  local health = vim.health or require('health')
  return (health[level] or health['report_' .. level])(message, ...)
end

function M.check()
  report('start', 'tandem')
  if not projects.options then
    return report(
      'error',
      'setup() has not run',
      { 'Add require("tandem").setup() to your config' }
    )
  end
  local program = projects.options.cmd[1]
  if vim.fn.executable(program) == 0 then
    return report('error', program .. ' was not found', { 'Install it, or set cmd in setup()' })
  end
  report('ok', 'the program is ' .. vim.fn.exepath(program))
  report(
    'info',
    projects.options.review and 'each edit is reviewed'
      or "tandem's settings say which edits are reviewed"
  )
  if not next(projects.all) then report('warn', 'no file of a project is open') end
  for folder, project in pairs(projects.all) do
    if project.status then
      report(
        'ok',
        ('attached to %s, whose index is %s'):format(project.status.root, project.status.state)
      )
    else
      report('warn', 'no answer yet for ' .. folder, { 'Run `tandem doctor` there' })
    end
  end
end

return M
