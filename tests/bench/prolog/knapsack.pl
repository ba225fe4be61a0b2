% knapsack.pl CAPACITY: the greatest worth.
:- initialization(main, main).
:- table best_worth(_, _, max).

best_worth(200, _, 0).
best_worth(Item, Room, Worth) :-
    Item < 200,
    Next is Item + 1,
    (   best_worth(Next, Room, Worth)
    ;   Left is Room - (1 + Item * 7919 mod 997),
        Left >= 0,
        best_worth(Next, Left, Rest),
        Worth is Rest + 1 + Item * 104729 mod 991
    ).

main([Argument]) :-
    atom_number(Argument, Capacity),
    best_worth(0, Capacity, Worth),
    writeln(Worth).
