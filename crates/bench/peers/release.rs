//! Reads the name of some work from each line, and answers with the seconds that it takes. The
//! benchmark builds this as an example of the last release.

#[path = "../frames.rs"]
mod frames;
#[path = "../speed/work.rs"]
mod work;

fn main() {
    let mut stopwatches = std::collections::HashMap::new();
    for name in std::io::stdin().lines().map_while(Result::ok) {
        if frames::VIEWS.contains(&&*name) {
            println!("{}", frames::low_frame(&name));
            continue;
        }
        let stopwatch = stopwatches.entry(name).or_insert_with_key(|name| work::stopwatch(name));
        println!("{}", stopwatch());
    }
}
