use super::*;

#[test]
fn every_noise_stays_within_minus_one_and_one() {
    fn check<const D: usize>() {
        for octaves in [1, 3] {
            for noise in each_variant::<D>(&Settings::new(5).octaves(octaves)) {
                let values = samples(&noise, (0..10_000).map(|index| position(index, 500.0)));
                assert!(values.iter().all(|v| v.abs() <= 1.0), "{:?}", noise.settings());
            }
        }
    }
    in_each_dimension!(check);
}

#[test]
fn the_highest_peaks_of_simplex_noise_lie_between_0_99_and_1() {
    fn check<const D: usize>() {
        let noise = simplex::<D>(11);
        let starts = || (0..400_000).map(|index| position::<D>(index, 1e5));
        let mut best: Vec<_> =
            samples(&noise, starts()).into_iter().map(f32::abs).zip(starts()).collect();
        best.sort_by(|a, b| b.0.total_cmp(&a.0));
        let climb = |&(_, mut at): &(f32, [f64; D])| {
            for _ in 0..100 {
                let (value, gradient) = noise.gradient(at);
                at =
                    std::array::from_fn(|axis| at[axis] + f64::from(gradient[axis] * value) * 0.01);
            }
            noise.get(at).abs()
        };
        let peak = best[..300].iter().map(climb).max_by(f32::total_cmp).unwrap();
        assert!((0.99..=1.0).contains(&peak), "{D}D: {peak}");
    }
    in_each_dimension!(check);
}

fn is_continuous(settings: &Settings) -> bool {
    !matches!(settings.basis, Basis::White | Basis::CellValue)
}

#[test]
fn a_long_walk_meets_no_step() {
    fn check<const D: usize>() {
        for noise in
            each_basis::<D>(&Settings::new(2)).iter().filter(|n| is_continuous(n.settings()))
        {
            let heading = [0.8, 0.47, -0.31, 0.2];
            let walk = (0..300_000)
                .map(|step| std::array::from_fn(|axis| f64::from(step) * 1e-3 * heading[axis]));
            let values = samples(noise, walk);
            let steepest =
                values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).max_by(f32::total_cmp);
            assert!(steepest.unwrap() < 0.009, "{D}D {:?}: {steepest:?}", noise.settings().basis);
        }
    }
    in_each_dimension!(check);
}

#[test]
fn gradients_match_finite_differences() {
    fn check<const D: usize>() {
        let settings = Settings::new(4).sizes([10.0, 14.0, 9.0, 12.0]).octaves(2);
        for noise in each_variant::<D>(&settings) {
            let mut misses = 0;
            for at in (0..200).map(|index| position::<D>(index, 1e3)) {
                let gradient = noise.gradient(at).1;
                misses += usize::from((0..D).any(|axis| {
                    let rise =
                        noise.get(moved(at, axis, 0.002)) - noise.get(moved(at, axis, -0.002));
                    (rise / 0.004 - gradient[axis]).abs() > 1e-3
                }));
            }
            // A difference that straddles a crease is wrong, not the gradient.
            let settings = noise.settings();
            let smooth = settings.shape == Shape::Plain
                && matches!(settings.basis, Basis::Simplex | Basis::Perlin);
            assert!(misses <= if smooth { 0 } else { 8 }, "{misses} in {D}D {settings:?}");
        }
    }
    in_each_dimension!(check);
}

#[test]
fn noise_is_as_smooth_a_billion_units_out_as_at_the_origin() {
    fn check<const D: usize>() {
        let noise = Settings::new(6).size(20.0).build::<D>().unwrap();
        let roughness = |start: f64| {
            let values = samples(&noise, (0..40_000).map(|i| [start + f64::from(i) * 0.25; D]));
            let bends: Vec<_> = values.windows(3).map(|v| v[0] - 2.0 * v[1] + v[2]).collect();
            covariance(&bends, &bends).sqrt()
        };
        for far in [1e9, -1e9] {
            let ratio = roughness(far) / roughness(0.0);
            assert!((0.8..1.25).contains(&ratio), "{D}D: {ratio}");
        }
    }
    in_each_dimension!(check);
}
