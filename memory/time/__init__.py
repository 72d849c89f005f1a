"""Dates, periods and times of day, as people say them.

The calendar's arithmetic is dateutil's and cron lines are croniter's. The phrases are read here, because a memory needs
what the general parsers do not give: a period rather than a moment, the sentence's tense, all of the reader's ten
languages, and an answer within microseconds for a query that names no date.
"""
