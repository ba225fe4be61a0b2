% salesman.pl CITIES: the shortest tour.
:- initialization(main, main).
:- table shortest(_, _, min).

road(I, J, Length) :-
    Length is 1 + ((I + 1) * (J + 3) * 7919 + 31 * I + 17 * J) mod 997.

shortest(At, [], Length) :-
    road(At, 0, Length).
shortest(At, Left, Length) :-
    select(City, Left, Others),
    road(At, City, First),
    shortest(City, Others, Rest),
    Length is First + Rest.

main([Argument]) :-
    atom_number(Argument, Cities),
    Last is Cities - 1,
    numlist(1, Last, Left),
    shortest(0, Left, Length),
    writeln(Length).
