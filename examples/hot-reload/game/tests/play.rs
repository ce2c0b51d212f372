use std::time::Duration;

#[test]
fn nuggets_on_their_way_survive_a_reload() {
    let frame = Duration::from_millis(200);
    let mut game = mine::open(None).unwrap();
    game.frame("n", frame);
    assert_eq!(game.frame("ddd", frame), "depth=1 dug=3 carted=0 gold=0");

    let mut game = mine::open(Some(&game.save())).unwrap();
    let screens = Vec::from_iter((0..10).map(|_| game.frame("", frame)));
    assert_eq!(screens[9], "depth=1 dug=3 carted=3 gold=3");
}
