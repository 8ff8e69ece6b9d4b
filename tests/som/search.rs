use ndarray::{Array2, array};
use tonotope::som::{Lattice, Match, Quality, Som, Training};

use crate::{distance, lattices, noise, plain_search, sheet, train};

fn assert_searches_plainly(som: &Som, queries: &Array2<f32>) {
    let in_a_batch = som.best_match_rows(queries.view());
    for (query, in_a_batch) in queries.rows().into_iter().zip(in_a_batch) {
        let found = som.best_matches::<3>(query.as_slice().unwrap());
        assert_eq!(som.best_match(query.as_slice().unwrap()), found[0]);
        assert_eq!(in_a_batch, found[0]);
        for (found, (_, expected)) in found.iter().zip(plain_search(som.weights(), query)) {
            // Nodes within rounding of each other may swap, so distances are compared.
            let actual = distance(som.weights().row(found.node), query);
            assert!((actual - expected).abs() <= 1e-5 * expected, "{actual} for {expected}");
            assert!((found.distance - expected).abs() <= 1e-5 * expected);
        }
    }
}

#[test]
fn search_agrees_with_a_plain_loop_on_noise_of_any_shape() {
    for (seed, lattice) in lattices().into_iter().enumerate() {
        let columns = [1, 2, 7, 32, 45][seed % 5];
        let som = Som::new(lattice, noise(lattice.node_count(), columns, seed as u64));
        assert_searches_plainly(&som, &noise(33, columns, 99));
    }
}

#[test]
fn skipping_tiles_of_a_trained_map_never_hides_the_best_node() {
    for (side, columns) in [(32, 32), (23, 2), (70, 5)] {
        let rows = sheet(4000, columns);
        let som = train(&rows, Lattice::hexagonal(side, side), &Training::default());
        assert_searches_plainly(&som, &(sheet(301, columns) + noise(301, columns, 3) * 0.5));
    }
}

#[test]
fn search_stays_exact_far_from_the_origin() {
    let som = Som::new(Lattice::rectangular(12, 12), sheet(144, 8) + 10_000.0);
    assert_searches_plainly(&som, &(sheet(100, 8) + 10_000.0));
}

#[test]
fn equally_near_nodes_come_in_order() {
    let som = Som::new(
        Lattice::rectangular(20, 20),
        Array2::from_shape_fn((400, 3), |(node, _)| (node % 7) as f32),
    );
    assert_eq!(som.best_matches::<3>(&[2.0; 3]), [2, 9, 16].map(|node| Match { node, distance: 0.0 }));
}

#[test]
fn a_query_that_cannot_be_measured_gets_an_infinite_distance() {
    let som = Som::new(Lattice::rectangular(5, 5), noise(25, 2, 0));
    let nothing = Match { node: 0, distance: f32::INFINITY };
    for query in [&[f32::NAN, 0.0][..], &[-f32::NAN, 0.0], &[0.0, f32::INFINITY], &[f32::MAX; 2], &[0.0], &[]]
    {
        assert_eq!(som.best_matches::<2>(query), [nothing; 2], "{query:?}");
    }
    let lone = Som::new(Lattice::rectangular(1, 1), array![[1.0]]);
    assert_eq!(lone.best_matches::<2>(&[3.0]), [Match { node: 0, distance: 2.0 }, nothing]);
}

#[test]
fn a_folded_line_shows_in_its_errors_and_its_u_matrix() {
    let som = Som::new(Lattice::rectangular(4, 1), array![[0.0], [10.0], [20.0], [1.0]]);
    // The first row lies between the two ends of the line, and the second between neighbours.
    let rows = array![[0.25], [12.0]];
    assert_eq!(som.quality(rows.view()), Quality { quantisation_error: 1.125, topographic_error: 0.5 });
    assert_eq!(som.u_matrix(), [10.0, 10.0, 14.5, 19.0]);
}
