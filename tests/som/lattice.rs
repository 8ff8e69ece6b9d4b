use std::collections::VecDeque;

use tonotope::som::{Lattice, LatticeError};

use crate::lattices;

#[test]
fn neighbours_are_exactly_the_nodes_one_spacing_away() {
    for lattice in lattices() {
        for node in 0..lattice.node_count() {
            let mut neighbours: Vec<usize> = lattice.neighbours(node).collect();
            neighbours.sort_unstable();
            let one_away = |&other: &usize| (lattice.distance(node, other) - 1.0).abs() < 1e-4;
            let expected: Vec<usize> = (0..lattice.node_count()).filter(one_away).collect();
            assert_eq!(neighbours, expected, "node {node} of {lattice:?}");
        }
    }
}

#[test]
fn every_node_of_a_torus_has_all_its_neighbours() {
    let (squares, hexagons) = (Lattice::rectangular(6, 4), Lattice::hexagonal(6, 4));
    for (lattice, count) in
        [(squares, 4), (hexagons, 6), (squares.with_depth(3), 6), (hexagons.with_depth(3), 8)]
    {
        assert!((0..lattice.node_count()).all(|node| lattice.toroidal().neighbours(node).count() == count));
    }
}

#[test]
fn path_length_counts_the_fewest_steps_between_neighbours() {
    for lattice in lattices() {
        for from in 0..lattice.node_count() {
            let mut reached = vec![false; lattice.node_count()];
            let mut queue = VecDeque::from([(from, 0)]);
            while let Some((node, steps)) = queue.pop_front() {
                if !std::mem::replace(&mut reached[node], true) {
                    assert_eq!(lattice.path_length(from, node), steps, "{from} to {node} of {lattice:?}");
                    queue.extend(lattice.neighbours(node).map(|next| (next, steps + 1)));
                }
            }
        }
    }
}

#[test]
fn a_place_on_or_off_the_map_leads_to_the_nearest_node() {
    for lattice in lattices() {
        for node in 0..lattice.width() * lattice.height() {
            let [x, y, z] = lattice.place(node);
            assert!([x, y, z].iter().all(|axis| (0.0..=1.0).contains(axis)));
            assert_eq!(lattice.node_at([x - 0.03, y + 0.03]), node, "{lattice:?}");
        }
        assert_eq!(lattice.node_at([-5.0, f32::NEG_INFINITY]), 0);
        assert_eq!(lattice.node_at([f32::INFINITY, 9.0]), lattice.width() * lattice.height() - 1);
        assert_eq!(lattice.node_at([f32::NAN; 2]), 0);
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert!(Lattice::rectangular(256, 256).check().is_ok());
    for [width, height, depth] in [[0, 4, 1], [257, 1, 1], [64, 64, 17], [usize::MAX; 3]] {
        assert_eq!(Lattice::rectangular(width, height).with_depth(depth).check(), Err(LatticeError::Size));
    }
    assert_eq!(Lattice::hexagonal(4, 3).toroidal().check(), Err(LatticeError::OddTorus));
}
