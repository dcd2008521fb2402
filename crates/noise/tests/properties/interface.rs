use super::*;
use landform_noise::{Error, Wobble};

#[test]
fn bad_settings_are_refused_by_name() {
    let refusal = |settings: Settings| settings.build::<4>().unwrap_err().to_string();
    let base = || Settings::new(0);
    assert!(refusal(base().size(0.0)).contains("`size` is 0.0"));
    assert!(refusal(base().size(f64::NAN)).contains("`size` is NaN"));
    assert!(refusal(base().octaves(0)).contains("from 1.0 to 32.0"));
    assert!(refusal(base().period([-1.0])).contains("`period`"));
    assert!(refusal(base().period([8.0])).contains("cannot give a period"));
    assert!(refusal(base().flow(0.5)).contains("cannot give flow"));
    assert!(refusal(base().basis(Basis::Perlin)).contains("Perlin in 4D"));
}

#[test]
fn a_buffer_of_the_wrong_length_is_an_error() {
    let noise = simplex::<2>(0);
    let grid = noise.fill_grid([0.0; 2], 1.0, [3, 2], &mut [0.0; 5]);
    assert!(matches!(grid, Err(Error::BufferLength { expected: 6, actual: 5, .. })));
    assert_eq!(noise.fill_points(&[[0.0; 2]; 6], &mut [0.0; 5]), grid);
    assert!(noise.fill_grid([0.0; 2], 1.0, [usize::MAX; 2], &mut []).is_err());
    assert_eq!(noise.fill_grid([0.0; 2], 1.0, [0, 9], &mut []), Ok(()));
}

#[test]
fn positions_that_are_not_finite_give_nan() {
    let noise = simplex::<2>(0);
    let values = samples(&noise, [[f64::NAN, 0.0], [0.0, f64::INFINITY], [1e300, 0.0]].into_iter());
    assert!(values[0].is_nan() && values[1].is_nan() && values[2].abs() <= 1.0);
    assert!(noise.get([f64::NAN, 0.0]).is_nan());
}

#[test]
fn a_wobble_spans_zero_to_its_amplitude() {
    let wobble = Wobble::new(1);
    let mut values: Vec<_> = (0..20_000).map(|x| wobble.noise(x.into(), 0.05, 7.0)).collect();
    values.sort_by(f32::total_cmp);
    assert!((0.0..0.5).contains(&values[0]) && (6.5..=7.0).contains(&values[19_999]));
    assert_ne!(Wobble::new(None).seed(), Wobble::new(None).seed());
}

#[test]
fn a_name_that_is_not_an_identifier_never_reaches_the_glsl() {
    for name in ["", "1a", "a b", "a(){}", "gl_a", "a__b", "a_", "é"] {
        assert_eq!(simplex::<1>(0).glsl(name, [0.0]), Err(Error::BadName(name.into())));
    }
}

#[cfg(feature = "serde")]
#[test]
fn settings_survive_being_stored() {
    let settings = Settings::new(u64::MAX).basis(Basis::CellEdge).period([3.0, 4.0]).octaves(3);
    assert_eq!(ron::from_str::<Settings>(&ron::to_string(&settings).unwrap()).unwrap(), settings);
}
