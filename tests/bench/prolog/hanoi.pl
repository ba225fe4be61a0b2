% hanoi.pl DISCS PEGS: the fewest moves. A state is each disc's peg, smallest first.
:- initialization(main, main).
:- table distance(_, _, _, min).

% The smaller discs have already been passed, and block their pegs.
move(Pegs, Blocked, [From|Rest], [To|Rest]) :-
    \+ memberchk(From, Blocked),
    between(1, Pegs, To),
    To =\= From,
    \+ memberchk(To, Blocked).
move(Pegs, Blocked, [Peg|Rest], [Peg|Moved]) :-
    move(Pegs, [Peg|Blocked], Rest, Moved).

distance(_, Start, Start, 0).
distance(Pegs, Start, State, Moves) :-
    distance(Pegs, Start, Before, Fewer),
    move(Pegs, [], Before, State),
    Moves is Fewer + 1.

tower(Discs, Peg, State) :-
    length(State, Discs),
    maplist(=(Peg), State).

main(Arguments) :-
    maplist(atom_number, Arguments, [Discs, Pegs]),
    tower(Discs, 1, Start),
    tower(Discs, Pegs, Goal),
    distance(Pegs, Start, State, Moves),
    State == Goal,
    writeln(Moves).
