//! Checks of a recipe's sites and networks.

use crate::recipe::{Recipe, SiteKind};
use landform_core::base::{Diagnostic, suggestion};

/// Each kind of site reads all earlier ones, and so does each network, over a wider area than the last.
const MAX_KINDS: usize = 16;
const MAX_NETWORKS: usize = 4;
/// The least spacing in radii of a pad.
const MIN_RADII: f64 = 4.0;
/// The greatest `within`, in spacings.
const MAX_WITHIN: f64 = 2.0;
/// The least spacing of the kinds that a network joins, in metres and as a share of that of its first.
const MIN_JOINED: [f64; 2] = [400.0, 0.125];
/// The most that the spacings of two kinds can differ by, if the later must know all sites of the earlier near it.
const MAX_RATIO: f64 = 64.0;

pub(super) fn errors(recipe: &Recipe) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut require = |holds: bool, path: String, message: String| {
        found.extend((!holds).then(|| Diagnostic::on(path, message)))
    };
    let Recipe { sites, networks, .. } = recipe;
    require(
        sites.len() <= MAX_KINDS,
        "/sites".into(),
        format!("a recipe has at most {MAX_KINDS} kinds of sites; remove some"),
    );
    require(
        networks.len() <= MAX_NETWORKS,
        "/networks".into(),
        format!("a recipe has at most {MAX_NETWORKS} networks; join some with `and`"),
    );
    for (index, kind) in sites.iter().enumerate().take(MAX_KINDS) {
        let path = |param: &str| format!("/sites/{index}/{param}");
        let earlier = &sites[..index];
        let most = kind.spacing / MIN_RADII;
        require(
            kind.pad_radius() <= most,
            path("spacing"),
            format!(
                "pads of this radius would crowd each other; make `radius` at most {most} m, or raise `spacing`"
            ),
        );
        let most = MAX_WITHIN * kind.spacing;
        require(
            kind.within.is_none_or(|within| within <= most),
            path("within"),
            format!("`within` is at most twice the `spacing`, here {most} m"),
        );
        require(
            !SiteKind::WATERS.contains(&&*kind.name),
            path("name"),
            "`near` takes this name for the water; choose another".into(),
        );
        let is_dense = |other: &&SiteKind| {
            other.spacing * MAX_RATIO < kind.spacing
                && (other.pad_radius() > 0.0 || kind.near.contains(&other.name))
        };
        let dense = earlier.iter().find(is_dense).map(|other| &other.name);
        require(
            dense.is_none(),
            path("spacing"),
            format!(
                "this is over {MAX_RATIO} times the spacing of {:?} above it; list the rarest kinds first",
                dense.map_or("", |name| name)
            ),
        );
        let known =
            || SiteKind::WATERS.into_iter().chain(earlier.iter().map(|other| other.name.as_str()));
        for (place, name) in
            kind.near.iter().enumerate().filter(|(_, name)| !known().any(|own| own == *name))
        {
            let hint = if sites.iter().any(|other| other.name == *name) {
                "move that one up the list".into()
            } else {
                suggestion(name, known())
            };
            require(
                false,
                path(&format!("near/{place}")),
                format!("{name:?} is no water, and no kind above this one; {hint}"),
            );
        }
    }
    for (index, network) in networks.iter().enumerate().take(MAX_NETWORKS) {
        let find = |name: &str| sites.iter().find(|kind| kind.name == name);
        let least = libm::fmax(
            MIN_JOINED[0],
            MIN_JOINED[1] * find(&network.between).map_or(0.0, |kind| kind.spacing),
        );
        let others =
            network.and.iter().enumerate().map(|(place, name)| (format!("and/{place}"), name));
        for (param, name) in [("between".to_owned(), &network.between)].into_iter().chain(others) {
            let path = format!("/networks/{index}/{param}");
            match find(name) {
                Some(kind) => require(
                    kind.spacing >= least,
                    path,
                    format!(
                        "sites of this kind are too close together for this network; give them a `spacing` of at least {least} m"
                    ),
                ),
                None => {
                    let hint = suggestion(name, sites.iter().map(|kind| kind.name.as_str()));
                    require(false, path, format!("no kind of site is called {name:?}; {hint}"));
                }
            }
        }
    }
    found
}
