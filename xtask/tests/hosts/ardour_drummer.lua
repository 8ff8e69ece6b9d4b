-- Audio for the track: off each beat at 120 BPM, a kick and a hi-hat in turn.
ardour { ["type"] = "dsp", name = "Drummer", license = "MIT", author = "Tonotope", description = "" }

function dsp_ioconfig() return { { audio_in = 2, audio_out = 2 } } end

local last_noise = 0

function dsp_run(_, outs, length)
  local left, right = outs[1]:array(), outs[2]:array()
  local start = Session:transport_sample()
  for index = 1, length do
    local since_first = start + index - 1 - 12000
    local seconds, sample = since_first % 24000 / 48000, 0
    if since_first >= 0 and since_first // 24000 % 2 == 0 then
      local turns = 50 * seconds + 2.5 * (1 - math.exp(-seconds / 0.02))
      sample = 0.7 * math.sin(2 * math.pi * turns) * math.exp(-seconds / 0.06)
    elseif since_first >= 0 then
      local noise = math.random() - 0.5
      sample, last_noise = 0.3 * (noise - last_noise) * math.exp(-seconds / 0.02), noise
    end
    left[index], right[index] = sample, sample
  end
end
