-- What each team's models cost, in DuckDB. First: moot export -o events.parquet, which needs the extra `parquet`.
-- A row is an event, whole in `data`. Those that a fork copied would be counted twice.
SELECT team, data ->> 'model' AS model, count(*) AS calls, sum(costUsd) AS usd
FROM 'events.parquet' WHERE type = 'model_complete' AND NOT copied GROUP BY ALL ORDER BY usd DESC;
