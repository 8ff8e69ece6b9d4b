//! The expected values are scikit-learn 1.9's on `table()`: `GaussianMixture(k, n_init=10,
//! tol=1e-8).fit(X).score(X)`, `PCA(2)`, `silhouette_score`, `calinski_harabasz_score` and
//! `adjusted_rand_score`.

use ndarray::{Array2, Axis};
use tonotope::stats::{Fitting, Mixture, Pca, adjusted_rand_index, calinski_harabasz, silhouettes};

/// Three clouds of different sizes, with correlated columns. Row `r` lies in cloud `r % 3`.
pub fn table() -> Array2<f32> {
    Array2::from_shape_fn((600, 4), |(r, c)| {
        let (sin, cloud) = (|whole: usize| (whole as f64).sin(), (r % 3) as f64);
        let offset = if r % 3 == c { 2.2 * (1.0 + cloud) } else { 0.0 };
        (sin(r * r * (c + 1) + 7 * c) * (1.0 + cloud * 0.5) + sin(r * r) * 0.5 + offset) as f32
    })
}

fn fit(rows: &Array2<f32>, components: usize) -> Mixture {
    Mixture::fit(rows.view(), &Fitting { components, restarts: 4, prior_rows: 0.0, seed: 0 })
}

fn assert_near(value: f64, expected: f64) {
    assert!((value / expected - 1.0).abs() < 1e-5, "{value} is not {expected}");
}

#[test]
fn mixture_likelihoods_are_scikit_learns() {
    assert_near(fit(&table(), 1).log_likelihood, -8.227_951_521);
    let mixture = fit(&table(), 3);
    assert_near(mixture.log_likelihood, -7.081_510_821);
    assert!((0..600).all(|row| mixture.labels[row] == mixture.labels[row % 3]));
}

#[test]
fn principal_components_are_scikit_learns() {
    let pca = Pca::fit(table().view(), 2);
    let scores = pca.transform(table().view());
    let found = [pca.variances()[0], pca.variances()[1], scores[[0, 0]], scores[[0, 1]]];
    for (value, expected) in
        found.into_iter().zip([12.531_913_25, 4.650_008_96, -0.973_996_72, -1.809_389_76])
    {
        assert_near(value.into(), expected);
    }
}

#[test]
fn the_scores_are_scikit_learns() {
    let right: Vec<usize> = (0..600).map(|row| row % 3).collect();
    let muddled: Vec<usize> =
        (0..600).map(|row| if row == 7 { 3 } else { row % 3 * usize::from(row % 5 > 0) }).collect();
    let scores = silhouettes(table().view(), &[right.clone(), muddled.clone(), vec![0; 600]]);
    assert_near(scores[0].unwrap(), 0.492_343_602);
    assert_near(scores[1].unwrap(), 0.189_191_787);
    assert_eq!(scores[2], None);
    assert_near(calinski_harabasz(table().view(), &right).unwrap(), 766.028_327_6);
    assert_near(calinski_harabasz(table().view(), &muddled).unwrap(), 219.231_800_2);
    assert_near(adjusted_rand_index(&right.into_iter().zip(muddled).collect::<Vec<_>>()), 0.624_075_313);
}

#[test]
fn a_mixture_of_more_components_than_different_rows_stays_finite() {
    let mixture = fit(&(table().select(Axis(0), &[0, 0, 0, 1, 1]) * 1e6), 4);
    assert!(mixture.log_likelihood.is_finite());
    let labels = mixture.labels;
    assert!(labels[0] == labels[2] && labels[3] == labels[4] && labels[0] != labels[3], "{labels:?}");
}
