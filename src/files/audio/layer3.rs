//! From one MP3 frame to samples, through the stages of rusty_mp3. Its own loop over them cannot leave
//! out the treble or mix to mono early, and decodes noise where the bit reservoir is missing.

use rusty_mp3::decode::reservoir::Reservoir;
use rusty_mp3::decode::scalefactors::{self, ScaleFactors};
use rusty_mp3::decode::{antialias, huffman, imdct, requantize, sideinfo, stereo, synthesis};
use rusty_mp3::frame::{
    BlockType, ChannelMode, GRANULE_LINES, GranuleSideInfo, GranuleSpectrum, SUBBAND_LINES, SideInfo,
};
use rusty_mp3::header::FrameHeader;

use super::header::{Cause, damaged};
use super::source::Planes;
use crate::hearing::MixDown;

const HEADER_BYTES: usize = 4;
const CHECKSUM_BYTES: usize = 2;
const SILENCE: Granule = [0.0; GRANULE_LINES];

/// Half a frame of one channel, or all of it at low sample rates, as lines of a spectrum or as samples.
type Granule = [f32; GRANULE_LINES];

/// What each frame hands on to the next.
pub struct Layer3 {
    reservoir: Reservoir,
    /// For each channel, the end of the last granule and the memory of the filter bank.
    overlaps: [Granule; 2],
    banks: [[f32; 1024]; 2],
    highest_hz: Option<f32>,
    /// With the treble left out, channels are mixed as spectra, and only one is turned into samples.
    mix_down: Option<MixDown>,
}

impl Layer3 {
    pub fn new(highest_hz: Option<f32>) -> Self {
        Self {
            reservoir: Reservoir::default(),
            overlaps: [SILENCE; 2],
            banks: [[0.0; 1024]; 2],
            highest_hz,
            mix_down: highest_hz.map(|hz| MixDown::new(2.0 * hz)),
        }
    }

    /// Fills `planes` from a whole frame.
    pub fn decode(&mut self, frame: &[u8], planes: &mut Planes) -> Result<(), Cause> {
        let too_short = || damaged("a frame is shorter than its header");
        let header = FrameHeader::parse(*frame.first_chunk().ok_or_else(too_short)?).map_err(damaged)?;
        let side_start = HEADER_BYTES + if header.crc_protected { CHECKSUM_BYTES } else { 0 };
        let (side, own) =
            frame.split_at_checked(side_start + header.side_info_len()).ok_or_else(too_short)?;
        let side = sideinfo::parse(&header, &side[side_start..]).map_err(damaged)?;
        let data = self.reservoir.assemble(side.main_data_begin, own);
        // The first frames after a cut or a seek lack the bytes that they kept in earlier ones.
        let is_whole = data.len() == usize::from(side.main_data_begin) + own.len();
        let mut bits = Bits { header: &header, side: &side, data, position: 0, factors: Default::default() };

        let channels = header.channel_mode.channels();
        let lines = self.highest_hz.map_or(GRANULE_LINES, |hz| wanted_lines(&header, hz));
        planes.resize(if self.mix_down.is_some() { 1 } else { channels }, Vec::new());
        planes.iter_mut().for_each(Vec::clear);
        for (granule, codings) in side.granules.iter().enumerate().take(header.version.granules()) {
            let mut spectrum = GranuleSpectrum::default();
            if is_whole {
                bits.read_granule(granule, lines, &mut spectrum)?;
            }
            let spectra = &mut spectrum.lines[..channels];
            if let Some(mix_down) = &mut self.mix_down {
                let subbands = mono_subbands(spectra, codings, lines, mix_down, &mut self.overlaps[0]);
                planes[0].extend_from_slice(&synthesis::polyphase(&subbands, &mut self.banks[0]));
                continue;
            }
            for (channel, spectrum) in spectra.iter_mut().enumerate() {
                let subbands = subbands(spectrum, &codings[channel], &mut self.overlaps[channel]);
                planes[channel].extend_from_slice(&synthesis::polyphase(&subbands, &mut self.banks[channel]));
            }
        }
        Ok(())
    }
}

/// The samples that the filter bank takes, subband after subband.
fn subbands(spectrum: &mut Granule, coding: &GranuleSideInfo, overlap: &mut Granule) -> Granule {
    antialias::reduce(coding, spectrum);
    imdct::hybrid(coding, spectrum, overlap)
}

/// The transform is linear, so channels that have the same window are mixed ahead of it.
fn mono_subbands(
    spectra: &[Granule],
    [first, second]: &[GranuleSideInfo; 2],
    lines: usize,
    mix_down: &mut MixDown,
    overlap: &mut Granule,
) -> Granule {
    let mut mixed = |spectra: &[Granule]| {
        let mut mono = SILENCE;
        mix_down.mix(spectra, &mut mono[..lines]);
        mono
    };
    match spectra {
        [left, right] if (first.block_type, first.mixed_block) != (second.block_type, second.mixed_block) => {
            let mut right_overlap = SILENCE;
            let left = subbands(&mut mixed(&[*left, SILENCE]), first, overlap);
            let right = subbands(&mut mixed(&[SILENCE, *right]), second, &mut right_overlap);
            overlap.iter_mut().zip(right_overlap).for_each(|(sum, right)| *sum += right);
            std::array::from_fn(|at| left[at] + right[at])
        }
        _ => subbands(&mut mixed(spectra), first, overlap),
    }
}

/// Whole subbands of the filter bank, and one more, since each overlaps the next.
fn wanted_lines(header: &FrameHeader, highest_hz: f32) -> usize {
    // Where intensity stereo begins is told by the highest line that sounds.
    if matches!(header.channel_mode, ChannelMode::JointStereo { intensity_stereo: true, .. }) {
        return GRANULE_LINES;
    }
    let share = (2.0 * highest_hz / header.sample_rate as f32).min(1.0);
    let lines = (share * GRANULE_LINES as f32) as usize;
    (lines.next_multiple_of(SUBBAND_LINES) + SUBBAND_LINES).min(GRANULE_LINES)
}

/// A frame's main data: for each granule and channel, scale factors and then Huffman codes.
struct Bits<'a> {
    header: &'a FrameHeader,
    side: &'a SideInfo,
    data: &'a [u8],
    position: usize,
    /// Each channel's latest, which a second granule may share with the first.
    factors: [ScaleFactors; 2],
}

impl Bits<'_> {
    fn read_granule(
        &mut self,
        granule: usize,
        wanted_lines: usize,
        spectrum: &mut GranuleSpectrum,
    ) -> Result<(), Cause> {
        let Self { header, side, data, ref mut position, ref mut factors } = *self;
        let codings = &side.granules[granule];
        // The side channel adds nothing to mono, unless it outweighs the middle as in stereo that cancels.
        let is_side_unwanted = wanted_lines < GRANULE_LINES
            && matches!(header.channel_mode, ChannelMode::JointStereo { ms_stereo: true, .. })
            && codings[1].part2_3_length <= codings[0].part2_3_length;
        for (channel, coding) in codings.iter().enumerate().take(header.channel_mode.channels()) {
            let end = *position + usize::from(coding.part2_3_length);
            if usize::from(coding.big_values) > GRANULE_LINES / 2 {
                return Err(damaged("a frame has more lines than a spectrum"));
            }
            let earlier = (granule > 0).then_some(&factors[channel]);
            factors[channel] = scalefactors::decode(data, position, header, side, granule, channel, earlier);
            if channel == 1 && is_side_unwanted {
                *position = end;
                continue;
            }
            // A short block is coded window by window, so it cannot be cut at one frequency.
            let wanted = if coding.block_type == BlockType::Short { GRANULE_LINES } else { wanted_lines };
            let coding = GranuleSideInfo { big_values: coding.big_values.min(wanted as u16 / 2), ..*coding };
            let (codes, count) = huffman::decode(data, position, end, header, &coding);
            let (count, lines) = (count.min(wanted), &mut spectrum.lines[channel]);
            requantize::apply(header, &coding, &factors[channel], &codes, count, lines);
            spectrum.nonzero[channel] = count;
        }
        stereo::process(header, codings, &factors[1], spectrum);
        Ok(())
    }
}
