"""Judges the answers of `ormsc run --json`: by the brute force, and against those of every other run."""
from dataclasses import replace

from checks.process import Failure, Result, Runner, results_of
from meaning.program import Question, Subject
from spelling.program import Spelling


class Answers:
    def __init__(self) -> None:
        # Where the brute force allows several answers, ormsc must still give the same one each time.
        self.first: dict[Question, str] = {}

    def check_run(self, runner: Runner, spelling: Spelling, *flags: str, refusal: str | None = None) -> bool:
        """Gives whether the run came to its end, instead of being refused."""
        output = runner.run("run", "--json", *flags, refusal=refusal)
        if output is None:
            return False
        results = results_of(output)
        if len(results) != len(spelling.queries):
            raise Failure(f"{len(results)} results for {len(spelling.queries)} queries")
        for query, result in zip(spelling.queries, results):
            if isinstance(query, Question):
                problem = self._judge(query, result)
            elif "retrograde" in flags:  # which finds no values
                valueless = replace(query, value=None, fields={"outcome": query.fields["outcome"]})
                problem = self._judge_solve(valueless, result)
            else:
                problem = self._judge_solve(query, result)
            if problem:
                line = spelling.files["main.orms"].splitlines()[result["line"] - 1]
                raise Failure(f"wrong answer: {problem}\nmain.orms:{result['line']}: {line}")
        return True

    def _judge(self, question: Question, result: Result) -> str | None:
        answer = result["rows"][0][0] if result["kind"] in ("table", "grid") else result["value"]
        problem = question.judge(answer)
        if not problem and question.is_settled and self.first.setdefault(question, answer) != answer:
            problem = f"an earlier run gave {self.first[question]}"
        return problem and f"{answer}, but {problem}"

    def _judge_solve(self, subject: Subject, result: Result) -> str | None:
        if subject.value and (problem := self._judge(subject.value, result)):
            return problem
        for field, expected in subject.fields.items():
            found = result.get(field)
            if not callable(expected):
                problem = None if found == expected else f"expected {expected}"
            else:
                problem = expected(f"[{', '.join(found)}]") if isinstance(found, list) else "expected a list"
            if problem:
                return f"`{field}` is {found}, but {problem}"
        for field, judge in subject.rows.items():
            if result.get(field) is not None and (problem := judge(result[field])):
                return f"in `{field}`, {problem}"
        return None
