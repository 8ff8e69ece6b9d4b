"""Plays a VST3 in minihost, which hosts with JUCE as many DAWs do.

Reads a job as JSON, and prints what the plugin sent: once as it is set up, and once in a new instance that is
given the first one's state.
"""

import json
import sys

import minihost
import numpy as np

job = json.load(sys.stdin)
audio = np.array([job["audio"]] * 2, dtype=np.float32)
rate, block, bpm = job["rate"], job["block"], job["bpm"]


def load():
    return minihost.Plugin(job["bundle"], sample_rate=rate, max_block_size=block)


def perform(plugin):
    sent = []
    for start in range(0, audio.shape[1], block):
        piece = np.ascontiguousarray(audio[:, start : start + block])
        plugin.set_transport(bpm, position_samples=start, position_beats=start / rate * bpm / 60)
        midi = plugin.process_midi(piece, np.empty_like(piece), [])
        sent += [(start + offset, message) for offset, *message in midi]
    return sent


with load() as first, load() as second:
    for name, share in job["settings"]:
        first.set_param_by_name(name, share)
    played = perform(first)
    second.set_state(first.get_state())
    json.dump([played, perform(second)], sys.stdout)
