//! The first few hundred seeds. The `simulate` program runs more.

use clawtray_sync_tests::simulation::{run, run_all};

#[test]
fn nothing_is_lost_doubled_or_silently_overwritten() {
    let tally = run_all(0..300).unwrap_or_else(|failure| panic!("{failure}"));
    for reason in ["BothEdited", "DeletedThere", "EditedThere", "Vanished", "RolledBack", "LateWrite"] {
        assert!(tally.0.contains_key(&format!("{reason} conflicts")), "no run met {reason}: {tally}");
    }
}

#[test]
fn a_seed_always_gives_the_same_run() {
    (0..5).for_each(|seed| assert_eq!(run(seed, false), run(seed, false)));
}
