SELECT concat('ClickHouse ', version())
