-- name: store_extent
-- `used` is any number that grows as the store does. Not every SQLite is built to count its pages.
SELECT (page_count - freelist_count) * page_size AS used, freelist_count * page_size AS free,
    (page_count - freelist_count) * page_size AS bytes,
    sqlite_compileoption_used('ENABLE_DBSTAT_VTAB') AS measurable
FROM pragma_page_count(), pragma_freelist_count(), pragma_page_size();

-- name: store_parts
-- It reads every page. An index counts with its table.
SELECT tbl_name AS name, sum(pgsize) AS bytes
FROM dbstat('main', 1) AS pages JOIN sqlite_master USING (name) GROUP BY tbl_name;
