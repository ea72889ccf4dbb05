-- The state of one shared crawl. Each call is atomic, and is also the worker's heartbeat.
local call = cjson.decode(ARGV[1])
local me = call.worker

local state = KEYS[1]    -- hash: what the crawl is, its counters and its leader
local workers = KEYS[2]  -- sorted set: each worker, by the time at which it is given up
local queue = KEYS[3]    -- sorted set of entries, in the order of their text
local leases = KEYS[4]   -- hash: page key to the worker that reads it, and its entry
local unsaved = KEYS[5]  -- sorted set: worker and entry, for records not yet in their file
local holders = KEYS[6]  -- hash: page key to the visit that holds it, or "" while it is queued
local detours = KEYS[7]  -- hash: a visit to the one that it left its page to
local read_pages = KEYS[8]   -- hash: origin to a visit that read a page there
local cookies = KEYS[9]  -- hash: each cookie that the site has set
local cookie_order = KEYS[10]  -- sorted set: the same, by the serial number of the last change
local verdict = KEYS[11] -- all that is left of a finished crawl: its start error, or ""
local CRAWL_KEYS = { unpack(KEYS, 1, 10) }

local clock = redis.call("TIME")
local now = clock[1] + clock[2] / 1e6

-- An entry is a depth, a serial number, a page key and a visit, so entries sort breadth first.
local function new_entry(depth, key, visit)
  local serial = redis.call("HINCRBY", state, "serial", 1)
  return string.format("%09d%012d", depth, serial) .. key .. "\n" .. visit
end

local function read_entry(entry)
  local cut = entry:find("\n", 1, true)
  return tonumber(entry:sub(1, 9)), entry:sub(22, cut - 1), entry:sub(cut + 1)
end

-- Workers' names are all of one length.
local function read_lease(lease)
  return lease:sub(1, #me), lease:sub(#me + 1)
end

local function unsaved_of(command, worker)
  return redis.call(command, unsaved, "[" .. worker, "(" .. worker .. "~")
end

local function room()
  return (call.limit or math.huge) - (redis.call("HGET", state, "recorded") or 0)
end

local function waiting()
  return math.max(math.min(redis.call("ZCARD", queue), room() - redis.call("HLEN", leases)), 0)
end

local function queue_again(lease)
  local _, entry = read_lease(lease)
  redis.call("ZADD", queue, 0, entry)
  redis.call("HDEL", state, "ending")
end

local function dismiss(worker, has_saved)
  for _, lease in ipairs(redis.call("HVALS", leases)) do
    local holder, entry = read_lease(lease)
    if holder == worker then
      local _, key = read_entry(entry)
      redis.call("HDEL", leases, key)
      queue_again(lease)
    end
  end
  for _, lease in ipairs(has_saved and {} or unsaved_of("ZRANGEBYLEX", worker)) do
    redis.call("HINCRBY", state, "recorded", -1)
    queue_again(lease)
  end
  unsaved_of("ZREMRANGEBYLEX", worker)
  redis.call("ZREM", workers, worker)
  if redis.call("HGET", state, "leader") == worker then
    redis.call("HDEL", state, "leader", "ending")
  end
end

local function claim(key, identity)
  local holder = redis.call("HGET", holders, key)
  if holder and holder ~= "" then return holder end
  redis.call("HSET", holders, key, identity)
  return identity
end

-- With `depth` set, a level waits for those above, so each page has its least depth.
local function must_wait(depth)
  if not call.depth or depth >= call.depth then return false end
  for _, lease in ipairs(redis.call("HVALS", leases)) do
    local _, entry = read_lease(lease)
    if read_entry(entry) < depth then return true end
  end
  return false
end

local function start_error()
  return redis.call("EXISTS", read_pages) == 0 and redis.call("HGET", state, "start_error") or ""
end

-- Takes the worker's new cookies, and gives those that changed since it last asked.
local function trade_cookies()
  for name, cookie in pairs(call.cookies or {}) do
    redis.call("HSET", cookies, name, cookie)
    redis.call("ZADD", cookie_order, redis.call("HINCRBY", state, "cookie_serial", 1), name)
  end
  local changed = {}
  local since = "(" .. (call.cookie_serial or 0)
  for _, name in ipairs(redis.call("ZRANGEBYSCORE", cookie_order, since, "+inf")) do
    changed[name] = redis.call("HGET", cookies, name)
  end
  return changed
end

local actions = {}

function actions.beat() end

function actions.join()
  local id, crawled_at, scope = unpack(redis.call("HMGET", state, "id", "crawled_at", "scope"))
  if scope ~= call.scope and redis.call("ZCOUNT", workers, now, "+inf") == 0 then
    id, crawled_at, scope = me, call.crawled_at, call.scope
    redis.call("UNLINK", unpack(CRAWL_KEYS))
    redis.call("HSET", state, "id", id, "crawled_at", crawled_at, "scope", scope)
  end
  if scope == call.scope then redis.call("ZADD", workers, now + call.timeout, me) end
  return { id, crawled_at, scope }
end

function actions.take()
  -- No more than a fair share, or one worker would sit on pages while others had none.
  local share = (waiting() + redis.call("HLEN", leases)) / redis.call("ZCARD", workers)
  while call.held < share and waiting() > 0 do
    local entry = redis.call("ZRANGE", queue, 0, 0)[1]
    local depth, key, visit = read_entry(entry)
    if must_wait(depth) then return end
    redis.call("ZREM", queue, entry)
    if claim(key, key) == key then
      redis.call("HSET", leases, key, me .. entry)
      return visit
    end
  end
end

function actions.finish()
  if call.start_error then redis.call("HSETNX", state, "start_error", call.start_error) end
  local lease = redis.call("HGET", leases, call.key)
  -- A worker that was given up for dead may come back with a page that is now another's.
  if not lease or read_lease(lease) ~= me then return end
  redis.call("HDEL", leases, call.key)
  if call.recorded then
    redis.call("HINCRBY", state, "recorded", 1)
    if not call.saved then redis.call("ZADD", unsaved, 0, lease) end
  end
end

function actions.claim()
  return claim(call.key, call.identity)
end

function actions.defer()
  local last = call.holder
  while redis.call("HEXISTS", detours, last) == 1 do last = redis.call("HGET", detours, last) end
  if last ~= call.identity then redis.call("HSET", detours, call.identity, last) end
  return last ~= call.identity
end

function actions.read_page()
  return redis.call("HGET", read_pages, call.origin)
end

function actions.read_pages()
  return redis.call("HVALS", read_pages)
end

-- Once links have run out, one worker leads: it reads the sitemaps, and ends the crawl.
function actions.idle()
  if waiting() > 0 or redis.call("HLEN", leases) > 0 then return "wait" end
  redis.call("HSETNX", state, "leader", me)
  if redis.call("HGET", state, "leader") == me then return "lead" end
  local must_save = redis.call("HEXISTS", state, "ending") == 1 and unsaved_of("ZLEXCOUNT", me) > 0
  return must_save and "save" or "wait"
end

-- The leader stays until the others' files are in place, to read again what one of them loses.
function actions.end_crawl()
  if actions.idle() ~= "lead" then return end
  redis.call("HSET", state, "ending", 1)
  if redis.call("ZCARD", unsaved) == unsaved_of("ZLEXCOUNT", me) then
    redis.call("SET", verdict, start_error(), "EX", call.keep)
    redis.call("UNLINK", unpack(CRAWL_KEYS))
  end
end

function actions.start_error()
  return start_error()
end

function actions.leave()
  dismiss(me, call.saved)
  local recorded = tonumber(redis.call("HGET", state, "recorded") or 0)
  if recorded == 0 and redis.call("ZCARD", workers) == 0 then
    redis.call("UNLINK", unpack(CRAWL_KEYS))
  end
end

local function is_under_way()
  return call.action == "join" or redis.call("HGET", state, "id") == call.crawl
end

local function check_in()
  redis.call("ZADD", workers, now + call.timeout, me)
  for _, worker in ipairs(redis.call("ZRANGEBYSCORE", workers, "-inf", now)) do
    dismiss(worker, false)
  end
  for _, found in ipairs(call.found) do
    local depth, key, visit = unpack(found)
    if redis.call("HSETNX", holders, key, "") == 1 then
      redis.call("ZADD", queue, 0, new_entry(depth, key, visit))
    end
  end
  for origin, visit in pairs(call.read_pages) do redis.call("HSETNX", read_pages, origin, visit) end
end

local answer, changed_cookies
if is_under_way() then
  if call.action ~= "join" then check_in() end
  changed_cookies = trade_cookies()
  answer = actions[call.action]()
end
if not is_under_way() then
  return cjson.encode({ is_over = true, verdict = redis.call("GET", verdict) or nil })
end
for _, key in ipairs(CRAWL_KEYS) do redis.call("EXPIRE", key, call.keep) end
return cjson.encode({
  answer = answer,
  cookies = changed_cookies,
  cookie_serial = tonumber(redis.call("HGET", state, "cookie_serial") or 0),
  waiting = waiting(),
  is_full = room() <= 0,
  workers = redis.call("ZCARD", workers),
})
