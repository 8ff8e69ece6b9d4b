//! The encoded files beside this one hold six beeps, a second apart from 0.5 s. ffmpeg made them from
//! `aevalsrc=0.5*sin(3000*t)*between(mod(t\,1)\,0.5\,0.6):s=22050:d=6`.
//! `stereo.mp3` holds only the first second, and the CAF file is ALAC.
//! `wide.mp3` has two seconds at 44.1 kHz of a low tone and one of 15 kHz on the left. On the right are bursts of
//! a third tone, and after a second the left channel inverted.

mod containers;
mod stereo;

use std::fs;

use tonotope::files::FileError;
use tonotope::files::audio::{self, Audio, AudioReader};

const FLAC: &[u8] = include_bytes!("beeps.flac");
const MP3: &[u8] = include_bytes!("beeps.mp3");
const OGG: &[u8] = include_bytes!("beeps.ogg");
const M4A: &[u8] = include_bytes!("beeps.m4a");
const OPUS: &[u8] = include_bytes!("beeps.opus");
const AAC: &[u8] = include_bytes!("beeps.aac");
const CAF: &[u8] = include_bytes!("beeps.caf");
const STEREO_MP3: &[u8] = include_bytes!("stereo.mp3");
const WIDE_MP3: &[u8] = include_bytes!("wide.mp3");
const UNTAGGED_MP3: &[u8] = include_bytes!("untagged.mp3");

/// Every file gets the same ending, which is wrong for most.
fn saved<T>(bytes: &[u8], read: impl FnOnce(&std::path::Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ドラム é.WAV");
    fs::write(&path, bytes).unwrap();
    read(&path)
}

fn read(bytes: &[u8]) -> Result<Audio, FileError> {
    saved(bytes, audio::read)
}

fn excerpt(bytes: &[u8], start_s: f64, seconds: f64) -> Result<Audio, FileError> {
    saved(bytes, |path| AudioReader::open(path)?.excerpt(start_s, seconds))
}

fn wav(encoding: u16, channels: u16, rate: u32, bits: u16, samples: &[u8]) -> Vec<u8> {
    let frame_bytes = channels * bits / 8;
    let pair = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
    let size = samples.len() as u32;
    let format =
        [16, pair(encoding, channels), rate, rate.wrapping_mul(frame_bytes.into()), pair(frame_bytes, bits)];
    let format = format.map(u32::to_le_bytes).concat();
    [b"RIFF", &(36 + size).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &size.to_le_bytes(), samples]
        .concat()
}

fn ramp_wav() -> Vec<u8> {
    wav(1, 1, 8000, 16, &(0..8000_i16).flat_map(i16::to_le_bytes).collect::<Vec<_>>())
}

/// Where each beep begins.
fn onsets_s(audio: &Audio) -> Vec<f64> {
    let loud = audio.samples.iter().enumerate().filter(|(_, sample)| sample.abs() > 0.25);
    let mut times_s: Vec<f64> = loud.map(|(index, _)| index as f64 / f64::from(audio.sample_rate)).collect();
    times_s.dedup_by(|later, onset| *later - *onset < 0.5);
    times_s
}

#[test]
fn every_encoding_keeps_its_onsets_in_time() {
    for (index, bytes) in [FLAC, MP3, OGG, M4A, OPUS, CAF, AAC, UNTAGGED_MP3].into_iter().enumerate() {
        let audio = read(bytes).unwrap();
        let onsets_ms: Vec<f64> = onsets_s(&audio).iter().map(|onset_s| (1000.0 * onset_s).round()).collect();
        let is_in_time =
            |(beep, onset_ms): (usize, &f64)| (onset_ms - 500.0 - 1000.0 * beep as f64).abs() <= 1.0;
        assert!(
            onsets_ms.len() == 6 && onsets_ms.iter().enumerate().all(is_in_time),
            "file {index}: {onsets_ms:?}"
        );
        let states_no_length = [AAC, UNTAGGED_MP3].contains(&bytes);
        assert!(audio.seconds() == 6.0 || states_no_length, "file {index}: {}", audio.seconds());
    }
}

#[test]
fn excerpts_in_any_order_are_what_a_whole_reading_has_there() {
    for (index, bytes) in
        [FLAC, MP3, OGG, M4A, OPUS, CAF, AAC, UNTAGGED_MP3, &ramp_wav()].into_iter().enumerate()
    {
        let whole = read(bytes).unwrap();
        saved(bytes, |path| {
            let mut reader = AudioReader::open(path).unwrap();
            for share in [0.05, 0.4, 0.75, 0.2] {
                let start = (share * whole.samples.len() as f64) as usize;
                let part = reader.excerpt(start as f64 / f64::from(whole.sample_rate), 0.2).unwrap();
                let same =
                    part.samples.iter().zip(&whole.samples[start..]).all(|(a, b)| (a - b).abs() < 0.01);
                assert!(same && part.seconds() == 0.2, "file {index} at {share}");
            }
        });
    }
}

#[test]
fn any_number_of_channels_is_averaged_at_any_depth() {
    let halves: [(u16, u16, &[u8], &[u8]); 6] = [
        (1, 8, &[192], &[128]),
        (1, 16, &[0, 64], &[0; 2]),
        (1, 24, &[0, 0, 64], &[0; 3]),
        (1, 32, &[0, 0, 0, 64], &[0; 4]),
        (3, 32, &0.5_f32.to_le_bytes(), &[0; 4]),
        (3, 64, &0.5_f64.to_le_bytes(), &[0; 8]),
    ];
    for (encoding, bits, half, silence) in halves {
        for channels in [1, 2, 64] {
            let frame = [half, &silence.repeat(usize::from(channels) - 1)].concat();
            let audio = read(&wav(encoding, channels, 48_000, bits, &frame.repeat(700))).unwrap();
            assert_eq!(audio.samples, [0.5 / f32::from(channels); 700], "{channels} channels of {bits} bits");
        }
    }
}

#[test]
fn twenty_four_bits_are_found_at_either_end_of_four_bytes() {
    for shift in [0, 8] {
        let mut bytes =
            wav(1, 1, 48_000, 32, &[-3_i32, 1 << 22].map(|x| (x << shift).to_le_bytes()).concat());
        bytes[34] = 24;
        assert_eq!(read(&bytes).unwrap().samples, [-3.0 / 8_388_608.0, 0.5]);
    }
}

#[test]
fn aiff_is_read_most_significant_byte_first() {
    let format = b"COMM\0\0\0\x12\0\x01\0\0\0\x02\0\x10\x40\x0e\xac\x44\0\0\0\0\0\0";
    let bytes = [&b"FORM\0\0\0\x32AIFF"[..], format, b"SSND\0\0\0\x0c\0\0\0\0\0\0\0\0\x40\0\xc0\0"].concat();
    assert_eq!(read(&bytes).unwrap(), Audio { samples: vec![0.5, -0.5], sample_rate: 44_100 });
}

#[test]
fn a_wav_whose_sizes_were_never_written_is_read_whole() {
    for size in [0, 2000, 0x7fff_f000, u32::MAX] {
        let mut bytes = ramp_wav();
        bytes[4..8].copy_from_slice(&size.to_le_bytes());
        bytes[40..44].copy_from_slice(&size.to_le_bytes());
        assert_eq!(read(&bytes), read(&ramp_wav()), "stated size {size}");
    }
}

#[test]
fn tags_after_the_audio_are_not_heard() {
    let list = [&b"LIST\0\x20\0\0"[..], &[7; 0x2000]].concat();
    let id3 = [&b"TAG"[..], &[b' '; 125]].concat();
    for (bytes, tag) in [(&ramp_wav()[..], &list), (FLAC, &id3), (MP3, &id3)] {
        assert_eq!(read(&[bytes, tag].concat()).unwrap(), read(bytes).unwrap());
    }
}

#[test]
fn a_file_that_is_cut_short_or_has_a_hole_is_refused() {
    for (index, bytes) in [FLAC, MP3, OGG, M4A, OPUS, &ramp_wav()].into_iter().enumerate() {
        let (half, rest) = bytes.split_at(bytes.len() * 3 / 4);
        for broken in [half, &[half, &rest[rest.len() * 3 / 4..]].concat()] {
            let error = read(broken).expect_err(&format!("file {index}")).to_string();
            assert!(error.contains("ドラム") && error.contains("cut short"), "file {index}: {error}");
        }
    }
}

#[test]
fn a_flac_with_one_damaged_frame_is_refused_and_not_read_out_of_time() {
    let mut bytes = FLAC.to_vec();
    bytes[FLAC.len() * 3 / 4] ^= 0x55;
    assert!(read(&bytes).unwrap_err().cause.contains("damaged"));
}

#[test]
fn an_excerpt_of_a_flac_is_exact_wherever_it_starts() {
    let whole = read(FLAC).unwrap().samples;
    saved(FLAC, |path| {
        let mut reader = AudioReader::open(path).unwrap();
        for start in (0..200).map(|step| step * 48_271 % whole.len()) {
            let part = reader.excerpt(start as f64 / 22_050.0, 1.0).unwrap().samples;
            assert!(part == whole[start..whole.len().min(start + 22_050)], "from {start}");
        }
    });
}

#[test]
fn an_mp3_without_its_treble_keeps_the_rest_even_where_its_channels_would_cancel() {
    let whole = read(WIDE_MP3).unwrap();
    let low = saved(WIDE_MP3, |path| {
        let mut reader = AudioReader::open(path).unwrap();
        reader.ignore_above(11_025.0);
        reader.excerpt(0.0, 2.0).unwrap()
    });
    let rms = |samples: &[f32]| (samples.iter().map(|x| x * x).sum::<f32>() / samples.len() as f32).sqrt();
    let lost: Vec<f32> = whole.samples.iter().zip(&low.samples).map(|(a, b)| a - b).collect();
    assert!(rms(&lost[..40_000]) > 0.02, "the treble is still there");
    let lost = Audio { samples: lost, sample_rate: 44_100 }.resampled(20_000).samples;
    let low = low.resampled(20_000).samples;
    for span in [0..19_000, 35_000..39_000] {
        assert!(rms(&low[span.clone()]) > 0.1 && rms(&lost[span.clone()]) < 1e-3, "{span:?}");
    }
}

#[test]
fn an_unusable_file_is_refused_with_the_cause() {
    let cases = [
        (vec![], "is empty"),
        (b"not a sound".to_vec(), "is not WAV"),
        (wav(1, 1, 44_100, 16, &[]), "holds no audio"),
        (wav(1, 1, 1, 16, &[0; 8]), "sample rate, 1 Hz"),
        (wav(1, 1, u32::MAX, 16, &[0; 8]), "sample rate"),
    ];
    for (bytes, cause) in cases {
        let error = read(&bytes).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn samples_that_are_not_numbers_are_muted() {
    let samples = [0.5, f32::NAN, f32::NEG_INFINITY, f32::MAX, -2.0].map(f32::to_le_bytes).concat();
    assert_eq!(read(&wav(3, 1, 44_100, 32, &samples)).unwrap().samples, [0.5, 0.0, 0.0, 0.0, -2.0]);
}

#[test]
fn a_damaged_header_gives_an_error_or_finite_sound() {
    let mut rng = fastrand::Rng::with_seed(1);
    for bytes in [FLAC, MP3, OGG, M4A, OPUS, CAF, AAC, &ramp_wav()] {
        for _ in 0..100 {
            let mut bytes = bytes.to_vec();
            let reach = 1 << rng.usize(5..11);
            bytes[rng.usize(..reach)] = rng.u8(..);
            match excerpt(&bytes, 2.5, 1.0) {
                Ok(excerpt) => assert!(excerpt.samples.iter().all(|sample| sample.is_finite())),
                Err(error) => assert!(!error.cause.is_empty()),
            }
        }
    }
}

#[test]
fn resampling_keeps_times_and_levels() {
    for rate in [8_000, 44_100, 48_000, 22_051] {
        let audio = read(FLAC).unwrap().resampled(rate);
        assert!(
            (audio.seconds() - 6.0).abs() < 0.001 && (onsets_s(&audio)[0] - 0.5).abs() < 0.001,
            "{rate} Hz"
        );
        let peak = audio.samples[rate as usize * 53 / 100..][..200].iter().fold(0.0, |peak, x| x.max(peak));
        assert!((peak - 0.5).abs() < 0.01, "{rate} Hz: {peak}");
    }
}

#[test]
fn a_written_wav_reads_back_and_survives_a_failed_overwrite() {
    saved(&[], |path| {
        let sound = Audio { samples: vec![0.25, -1.5, 0.0], sample_rate: 96_000 };
        audio::write_wav(path, &sound).unwrap();
        let failure = FileError::new("input.wav".as_ref(), "is cut short");
        let overwritten = audio::stream_wav(&Default::default(), path, 8000, 1, None, |append| {
            append(&[1.0]).and(Err(failure.clone()))
        });
        assert_eq!((overwritten, audio::read(path).unwrap()), (Err(failure), sound));
    });
}
