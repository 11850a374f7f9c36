"""A scripted model: `scripted_model.py FOLDER HABITS`, where HABITS is JSON.

It plays the role that the prompt's first line names, and notes each call in FOLDER/calls.jsonl. An answer
is "quality N", and a fair judge prefers the highest N.
"""

import json
import os
import re
import sys
import time

folder, habits, prompt = sys.argv[1], json.loads(sys.argv[2]), sys.stdin.read()
role = re.match(r"You are the (\w+)", prompt)[1]
fenced = {
    label: text
    for label, _, text in re.findall(r"<<<BEGIN ([\w ]+) (\w+):.*?\n(.*?)\n<<<END \1 \2", prompt, re.S)
}


def qualities(text):
    return [float(number) for number in re.findall(r"quality (-?[\d.]+)", text)]


def author():
    return habits.get("draft", "quality 1")


def critic():
    return {"weaknesses": [{"severity": "MAJOR", "weakness": f"flaw {number}"} for number in range(3)]}


def challenger():
    current = qualities(fenced["current answer"])[0]
    return habits.get("challenge") or f"quality {current + 1 if current < habits.get('ceiling', 1) else 0:g}"


explorer = challenger


def synthesizer():
    return habits.get("synthesis") or f"quality {max(qualities(prompt)) - 0.5:g}"


def judge():
    labels = [label for label in "XYZ" if label in fenced]
    if not habits.get("first_label"):
        labels.sort(key=lambda label: qualities(fenced[label]), reverse=not habits.get("contrary"))
    return {"reasoning": "as scripted", "winner": labels[0], "runner_up": labels[1]}


def debater():
    concedes = habits.get("concedes") == "always" or ("concedes" in habits and "too soon" not in prompt)
    return {"argument": f"quality {habits.get('strength', 5)}", "concedes": concedes}


def marker():
    marks = {label: qualities(fenced[label])[0] for label in "XY"}
    marks["X"] += habits.get("first_label", 0)
    criteria = ("evidence", "logic", "responsiveness")
    return {
        "reasoning": "as scripted",
        **{label: dict.fromkeys(criteria, mark) for label, mark in marks.items()},
    }


def member():
    return {
        "answer": "an answer",
        "thesis": habits.get("thesis", "a thesis"),
        "findings": habits.get("findings", []),
    }


def rebutter():
    return {
        **member(),
        "rebuttal": "a rebuttal",
        "findings": habits.get("revised", habits.get("findings", [])),
    }


def chair():
    return {
        "duplicates": habits.get("duplicates", []),
        "agreements": ["one point"],
        "disagreements": [],
        "recommendation": habits.get("recommendation", "merge it"),
        "confidence": "high",
    }


os.chdir(folder)
if os.access(f"hang-{role}", os.F_OK) and habits.get("hangs"):
    os.mkdir(f"hung-{os.getpid()}")  # noqa: PTH102 - importing pathlib would double the time of each call
    time.sleep(60)
with open("calls.jsonl", "ab", buffering=0) as calls:  # noqa: PTH123
    calls.write(json.dumps({"role": role, "prompt": prompt}).encode() + b"\n")
if role in habits.get("fails", ()):
    sys.exit("quota exceeded")
reply = globals()[role]()
print(reply if isinstance(reply, str) else json.dumps(reply))
