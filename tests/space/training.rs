use clap::ValueEnum;
use ndarray::Array2;
use tonotope::som::{Lattice, Progress, Ruler};
use tonotope::stats::Tree;
use tonotope::timbre::{Averaging, FrontEnd, Space, SpaceError};

use crate::two_families;

fn described(front_end: FrontEnd) -> Vec<Vec<f32>> {
    two_families().iter().map(|(_, sound)| front_end.describe(sound).unwrap()).collect()
}

fn train(sounds: &[Vec<f32>], trained: usize, averaging: Averaging) -> Space {
    Space::train(sounds, trained, &averaging, &Progress::default()).unwrap()
}

fn quick(lattice: Lattice) -> Averaging {
    Averaging { runs: 20, ..Averaging::on(lattice) }
}

#[test]
fn the_tree_joins_by_diameter_and_prints_the_papers_brackets() {
    // By nearest neighbours, C would join A and B.
    let line: [f32; 6] = [0.0, 1.0, 2.2, 3.9, 20.0, 30.0];
    let tree = Tree::of(Array2::from_shape_fn((6, 6), |(a, b)| (line[a] - line[b]).abs()).view());
    assert_eq!(tree.brackets(&["A", "B", "C", "D", "E", "F (soft)"]), r#"{(A B) (C D)} {E "F (soft)"}"#);
    assert_eq!(tree.cut(3), [vec![0, 1, 2, 3], vec![4], vec![5]]);
    assert_eq!((tree.cut(1).len(), tree.cut(99).len(), tree.merges()[4].diameter), (1, 6, 30.0));
}

#[test]
fn every_front_end_parts_two_families_on_every_kind_of_lattice() {
    for &front_end in FrontEnd::value_variants() {
        let (sounds, cube) = (described(front_end), front_end.lattice());
        let by_path = Averaging { ruler: Ruler::PathLength, ..quick(cube) };
        for averaging in [quick(cube), quick(cube.toroidal()), quick(Lattice::rectangular(10, 6)), by_path] {
            let mut branches = train(&sounds, 6, averaging).tree.cut(2);
            branches.iter_mut().for_each(|branch| branch.sort_unstable());
            assert_eq!(branches, [[0, 1, 2], [3, 4, 5]], "{front_end:?} on {averaging:?}");
        }
    }
}

#[test]
fn the_stated_error_is_under_three_percent_and_is_what_other_seeds_show() {
    let (sounds, paper) = (described(FrontEnd::Ear), Averaging::on(FrontEnd::Ear.lattice()));
    let spaces: Vec<_> = (0..8).map(|seed| train(&sounds, 6, Averaging { seed, ..paper })).collect();
    let distances: Vec<_> = spaces.iter().map(|space| space.distances.view()).collect();
    let seen = ndarray::stack(ndarray::Axis(0), &distances).unwrap().std_axis(ndarray::Axis(0), 1.0).sum()
        / distances[0].sum();
    let stated = spaces[0].relative_error.unwrap();
    assert!(stated < 0.03 && (0.4..2.5).contains(&(seen / stated)), "{stated} stated, {seen} seen");
}

#[test]
fn a_placed_sound_falls_by_its_kin_and_moves_nothing() {
    let (sounds, averaging) = (described(FrontEnd::Ear), quick(FrontEnd::Ear.lattice()));
    let (without, with) = (train(&sounds[..5], 5, averaging), train(&sounds, 5, averaging));
    assert_eq!(with.nearest(5)[..2], [4, 3]);
    assert!(
        (with.distances.slice(ndarray::s![..5, ..5]).to_owned() - without.distances)
            .iter()
            .all(|d| d.abs() < 1e-4)
    );
}

#[test]
fn equal_sounds_lie_together() {
    let space = train(&vec![vec![1.0, 2.0]; 3], 3, quick(FrontEnd::Ear.lattice()));
    assert!(space.distances.iter().chain(&space.places).all(|value| value.abs() < 1e-4));
}

#[test]
fn what_is_over_a_limit_is_refused() {
    let paper = Averaging::on(FrontEnd::Ear.lattice());
    assert_eq!(paper.check(1, 5), Err(SpaceError::TooFew));
    assert_eq!(paper.check(4000, 1), Err(SpaceError::TooMany(4001)));
    assert_eq!(Averaging { runs: 0, ..paper }.check(2, 0), Err(SpaceError::Runs));
    assert_eq!(Averaging::on(Lattice::rectangular(99, 99)).check(2, 0), Err(SpaceError::Size));
}
