-- Sends the requests of a file in order: "PATH BODY" is a POST, and "PATH" a GET.
-- Prints its figures as JSON.
local requests, sent = {}, 0

function init(args)
  for line in io.lines(args[1]) do
    local path, body = line:match("(%S+) ?(.*)")
    requests[#requests + 1] = body == "" and wrk.format("GET", path)
      or wrk.format("POST", path, {["Content-Type"] = "application/json"}, body)
  end
end

function request()
  sent = sent % #requests + 1
  return requests[sent]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"count": %d, "seconds": %f, "errors": %d, "median_ms": %f, "p99_ms": %f}',
    summary.requests, summary.duration / 1e6,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end
