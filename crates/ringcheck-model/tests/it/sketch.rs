//! Protocols with holes.

use ringcheck_base::Budget;
use ringcheck_model::{Choice, Local, Model, Process, Purpose, Sketch};

fn sketch(source: &str, sizes: &[usize], purpose: Purpose) -> Sketch {
    let model = Model::parse("test.ring", source).unwrap();
    let sketch = model.sketch(sizes, &[], purpose, &Budget::default());
    sketch.unwrap()
}

#[test]
fn one_protocol_serves_every_size_but_two() {
    let source =
        "model m  var x: 0..2  synthesize at 0 reads left  synthesize at 1..n-1  privileges 1";
    let sketch = sketch(source, &[2, 3, 4, 50], Purpose::Completion);
    let views = |table: &ringcheck_model::Table<_>| table.views().count();
    let kinds = sketch.protocol().kinds();
    assert_eq!(Vec::from_iter(kinds.iter().map(views)), [9, 9, 27, 27]);
    let middle = |n| sketch.ring(n).unwrap().kind(Process(1));
    assert!(middle(3) == middle(50) && middle(2) != middle(3));
    assert_eq!(sketch.rows().len(), 9 + 27);
    assert!((sketch.entries().zip(0..)).all(|(entry, number)| entry.id.index() == number));
}

#[test]
fn a_hole_gives_way_to_a_written_rule_unless_it_is_a_repair() {
    let source = "model m  var x: 0..1  rule Up: x < left.x -> x := 1
                  synthesize reads left  token !privileged  privileges 1";
    let [written, open] = [[1, 0, 0], [0, 0, 0]].map(|view| view.map(Local));
    for purpose in [Purpose::Completion, Purpose::Repair] {
        let sketch = sketch(source, &[3], purpose);
        let table = sketch.rings()[0].at(Process(0));
        assert_eq!(table[written].row.is_some(), purpose == Purpose::Repair);
        let (hole, row) = (&table[open], &sketch[table[open].row.unwrap()]);
        let choices = [Choice::Idle, Choice::Next(vec![0]), Choice::Next(vec![1])];
        assert_eq!(
            (&row.values[..], &row.choices[..]),
            (&[0, 0][..], &choices[..])
        );
        assert!(hole.labels(false).token && !hole.labels(true).token);
    }
}

#[test]
fn a_row_offers_only_the_states_that_all_its_processes_have() {
    let source = "model m  var x: 0..2  var x at 0: 1..2  var y: 0..1  synthesize reads x writes x  privileges 1";
    let sketch = sketch(source, &[3], Purpose::Completion);
    let choices = |own: [i64; 2]| {
        let row = sketch.rows().iter().find(|row| row.values == own).unwrap();
        row.choices[1..].to_vec()
    };
    let nexts = |xs: &[i64]| Vec::from_iter(xs.iter().map(|&x| Choice::Next(vec![x, 1])));
    assert_eq!(choices([0, 1]), nexts(&[0, 1, 2]));
    assert_eq!(choices([2, 1]), nexts(&[1, 2]));
}
