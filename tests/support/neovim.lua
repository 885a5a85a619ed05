-- Runs the commands that neovim.mjs sends, as lines of JSON-RPC on the standard streams.
local timeout_ms = 60000
local commands = {}
local client

-- What is typed must arrive as it is.
vim.cmd('filetype plugin indent off')
vim.o.autoindent = false

function commands.attach(params)
  local id = vim.lsp.start_client({ name = 'tandem', cmd = params.cmd, root_dir = vim.loop.cwd() })
  client = vim.lsp.get_client_by_id(id)
  assert(vim.wait(timeout_ms, function() return client.initialized end, 10), 'no handshake')
end

function commands.at_cursor(params)
  local position = vim.lsp.util.make_position_params()
  local buffer = vim.api.nvim_get_current_buf()
  local response = assert(client.request_sync(params.method, position, timeout_ms, buffer))
  assert(not response.err, vim.inspect(response.err))
  return response.result
end

function commands.open(params)
  vim.cmd('edit ' .. vim.fn.fnameescape(params.file))
  vim.lsp.buf_attach_client(0, client.id)
end

function commands.type(params)
  local keys = vim.api.nvim_replace_termcodes(params.keys, true, false, true)
  vim.api.nvim_feedkeys(keys, 'ntx', false)
  -- A request makes Neovim send the changes that it is holding back.
  commands.at_cursor({ method = 'textDocument/documentSymbol' })
end

-- Runs Lua, as a key mapping would.
function commands.lua(params)
  return assert(loadstring(params.code))()
end

function commands.lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

-- As if the user typed while the next edit was on its way.
function commands.type_before_next_edit(params)
  local apply = vim.lsp.handlers['workspace/applyEdit']
  vim.lsp.handlers['workspace/applyEdit'] = function(...)
    vim.lsp.handlers['workspace/applyEdit'] = apply
    vim.api.nvim_buf_set_lines(0, 0, 0, true, { params.line })
    return apply(...)
  end
end

-- The user's answer to any numbered list.
function commands.choose(params)
  vim.fn.inputlist = function() return params.number end
end

function commands.diagnostics()
  return vim.tbl_map(function(diagnostic)
    return { line = diagnostic.lnum + 1, source = diagnostic.source }
  end, vim.diagnostic.get(0))
end

local function answer(channel, line)
  local request = vim.fn.json_decode(line)
  local ok, result = pcall(commands[request.method], request.params)
  local response = { id = request.id }
  if ok then
    response.result = result
  else
    response.error = { message = tostring(result) }
  end
  vim.fn.chansend(channel, vim.fn.json_encode(response) .. '\n')
end

local unfinished = ''
vim.fn.stdioopen({
  on_stdin = function(channel, lines)
    if #lines == 1 and lines[1] == '' then return vim.cmd('qall!') end
    lines[1] = unfinished .. lines[1]
    unfinished = table.remove(lines)
    for _, line in ipairs(lines) do
      vim.schedule(function() answer(channel, line) end)
    end
  end,
})
