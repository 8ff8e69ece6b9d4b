//! The same samples in each of the containers that hold them.

use tonotope::files::audio::Audio;

use crate::{AAC, MP3, OGG, STEREO_MP3, UNTAGGED_MP3, onsets_s, ramp_wav, read, saved, wav};

fn half_up_and_down(sample_rate: u32) -> Audio {
    Audio { samples: vec![0.5, -0.5], sample_rate }
}

/// 0.5 and -0.5, most significant byte first unless `is_reversed`.
fn two_samples(bytes: usize, is_reversed: bool) -> Vec<u8> {
    let sample =
        |top| (0..bytes).map(move |at| if at == if is_reversed { bytes - 1 } else { 0 } { top } else { 0 });
    sample(0x40).chain(sample(0xc0)).collect()
}

#[test]
fn aiff_c_is_read_at_any_depth_in_either_byte_order() {
    let encodings =
        [(b"NONE", 3), (b"twos", 3), (b"in24", 3), (b"sowt", 3), (b"42ni", 3), (b"sowt", 4), (b"twos", 1)];
    for (name, bytes) in encodings {
        let samples = two_samples(bytes.into(), [b"sowt", b"42ni"].contains(&name));
        let file = [
            &b"FORM\0\0\0\x40AIFCCOMM\0\0\0\x18\0\x01\0\0\0\x02\0"[..],
            &[8 * bytes],
            b"\x40\x0e\xbb\x80\0\0\0\0\0\0",
            name,
            b"\0\0SSND\0\0\0",
            &[8 + 2 * bytes],
            &[0; 8],
            &samples,
        ];
        assert_eq!(read(&file.concat()), Ok(half_up_and_down(48_000)), "{}", name.escape_ascii());
    }
}

#[test]
fn wave64_is_read_up_to_its_next_chunk() {
    let chunk = |name: &[u8], body: &[u8]| {
        let padding = vec![0; body.len().next_multiple_of(8) - body.len()];
        [name, &[0xf3; 12], &(24 + body.len() as u64).to_le_bytes(), body, &padding].concat()
    };
    let plain = wav(1, 1, 96_000, 24, &two_samples(3, true));
    let markers = chunk(b"\x56\x62\xf7\xab", &[9; 5000]);
    let chunks = [chunk(b"fmt ", &plain[20..36]), chunk(b"data", &plain[44..]), markers].concat();
    let file = chunk(b"riff", &[b"wave", &[0xf3; 12][..], &chunks].concat());
    assert_eq!(read(&file), Ok(half_up_and_down(96_000)));
}

fn caf(description: [u32; 6], chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let description = [&22_050_f64.to_be_bytes()[..], &description.map(u32::to_be_bytes).concat()].concat();
    let chunk =
        |&(name, body): &(&[u8; 4], &[u8])| [&name[..], &(body.len() as u64).to_be_bytes(), body].concat();
    [b"caff\0\x01\0\0".to_vec(), chunk(&(b"desc", &description)), chunks.iter().flat_map(chunk).collect()]
        .concat()
}

#[test]
fn caf_is_read_in_either_byte_order_and_when_it_was_never_closed() {
    for flags in [0, 2] {
        let data = [vec![0; 4], two_samples(3, flags == 2)].concat();
        let mut file = caf([u32::from_be_bytes(*b"lpcm"), flags, 3, 1, 1, 24], &[(b"data", &data)]);
        assert_eq!(read(&file), Ok(half_up_and_down(22_050)));
        file[56..64].fill(0xff);
        assert_eq!(read(&file), Ok(half_up_and_down(22_050)));
    }
}

#[test]
fn an_apple_loop_keeps_its_timing_and_its_exact_length() {
    const ADTS_HEADER: usize = 7;
    let (mut data, mut sizes, mut rest) = (vec![0; 4], Vec::new(), AAC);
    while !rest.is_empty() {
        let frame = usize::from(u16::from_be_bytes([rest[4], rest[5]]) >> 5);
        data.extend(&rest[ADTS_HEADER..frame]);
        sizes.push([0x80 | ((frame - ADTS_HEADER) >> 7) as u8, (frame - ADTS_HEADER) as u8 & 0x7f]);
        rest = &rest[frame..];
    }
    let (packets, samples, priming) = (sizes.len() as u64, 6 * 22_050, 1024);
    let counts = [packets, samples, priming << 32 | (1024 * packets - samples - priming)];
    let table = [counts.map(u64::to_be_bytes).concat(), sizes.concat()].concat();
    let file = caf([u32::from_be_bytes(*b"aac "), 0, 0, 1024, 1, 0], &[(b"pakt", &table), (b"data", &data)]);
    let audio = read(&file).unwrap();
    assert_eq!(audio.samples, read(AAC).unwrap().samples[..samples as usize]);
    assert!((onsets_s(&crate::excerpt(&file, 4.2, 1.0).unwrap())[0] - 0.3).abs() < 0.001);
}

#[test]
fn an_ogg_or_mp3_stream_inside_a_wav_is_read() {
    for (encoding, stream) in [(0x674f, OGG), (0x55, MP3)] {
        let file = [&wav(encoding, 1, 22_050, 16, stream)[..], b"\0\0smpl\x04\0\0\0loop"].concat();
        assert_eq!(read(&file).unwrap(), read(stream).unwrap());
    }
}

/// Compressed pictures are as good as random, and so hold many bytes that look like a frame's header.
fn picture() -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(2);
    b"\x89PNG".iter().copied().chain((0..400_000).map(|_| rng.u8(..))).collect()
}

#[test]
fn a_picture_after_an_mp3_is_not_heard() {
    for mp3 in [MP3, UNTAGGED_MP3] {
        assert_eq!(read(&[mp3, &picture()].concat()).unwrap(), read(mp3).unwrap());
    }
}

#[test]
fn mp3s_joined_end_to_end_are_read_to_the_last() {
    for between in [Vec::new(), picture()] {
        let file = [MP3, STEREO_MP3, UNTAGGED_MP3].join(&between[..]);
        let audio = read(&file).unwrap();
        assert_eq!(onsets_s(&audio).len(), 6 + 1 + 6);
        let stated_s = saved(&file, |path| tonotope::files::audio::AudioReader::open(path)?.seconds());
        assert_eq!(stated_s, Ok(audio.seconds()));
    }
}

#[test]
fn a_format_that_cannot_be_read_is_refused_by_its_name() {
    for (opening, name) in
        [(&b"\x30\x26\xb2\x75"[..], "WMA"), (b"wvpk", "WavPack"), (b"RIFX", "big-endian WAV")]
    {
        let error = read(&[opening, &ramp_wav()[4..]].concat()).unwrap_err();
        assert!(error.cause.contains(name) && error.cause.contains("convert"), "{error}");
    }
}
