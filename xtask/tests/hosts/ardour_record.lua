-- Records two bars of a plugin's MIDI. Arguments: the session's folder and the plugin's name.
local folder, plugin_name = arg[1], arg[2]
local last, alone = ARDOUR.PresentationInfo.max_order, PBD.GroupControlDisposition.NoGroup
local midi, audio = ARDOUR.DataType("midi"), ARDOUR.DataType("audio")

assert(AudioEngine:set_backend("None (Dummy)", "", ""))
assert(create_session(folder, "take", 48000))

local function midi_track(name, audio_outputs)
  local outputs = audio_outputs and ARDOUR.ChanCount(audio, 2) or ARDOUR.ChanCount(midi, 1)
  local tracks = Session:new_midi_track(ARDOUR.ChanCount(midi, 1), outputs, false, ARDOUR.PluginInfo(), nil, nil, 1,
    name, last, ARDOUR.TrackMode.Normal, false)
  return tracks:front()
end

local function insert(track, name, kind)
  local processor = ARDOUR.LuaAPI.new_plugin(Session, name, kind, "")
  assert(not processor:isnil(), name .. " was not found")
  assert(track:add_processor_by_index(processor, -1, nil, true) == 0)
  processor:activate()
  return processor
end

local function set(processor, name, value)
  local plugin = processor:to_insert():plugin(0)
  for index = 0, plugin:parameter_count() - 1 do
    if plugin:parameter_label(index) == name then
      return assert(ARDOUR.LuaAPI.set_processor_param(processor, index, value))
    end
  end
  error("no parameter " .. name)
end

local source
if plugin_name == "Tonotope" then
  source = Session:new_audio_track(2, 2, nil, 1, "Source", last, ARDOUR.TrackMode.Normal, false):front()
  source:set_strict_io(false)
  insert(source, "Drummer", ARDOUR.PluginType.Lua)
else
  source = midi_track("Source", true)
end
-- The effect sends its one part and the labels, and the instrument the whole band.
local tonotope = insert(source, plugin_name, ARDOUR.PluginType.VST3)
if plugin_name == "Tonotope" then set(tonotope, "Output", 2) else set(tonotope, "Send", 0) end

local take = midi_track("Take")
assert(source:output():midi(0):connect(take:input():midi(0):name()) == 0)
take:rec_enable_control():set_value(1, alone)
Session:maybe_enable_record()
sleep(1)
Session:request_roll(ARDOUR.TransportRequestSource.TRS_UI)
for _ = 1, 600 do
  if Session:transport_sample() > 4.5 * 48000 then break end
  sleep(0.1)
end
Session:request_stop(false, false, ARDOUR.TransportRequestSource.TRS_UI)
sleep(1)
Session:save_state("", false, false, false, false, false)
close_session()
