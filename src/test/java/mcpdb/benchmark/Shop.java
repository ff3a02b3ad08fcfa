package mcpdb.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.contract.SqlDatabase;

/** The schema of the jobs: a shop's four tables among 56 of other departments. */
final class Shop {
  static final int CUSTOMERS = 5_000;
  static final int ORDERS = 50_000;
  static final List<String> COUNTRIES =
      List.of("Brazil", "Canada", "France", "Germany", "India", "Japan", "Kenya");
  static final List<String> OTHER_TABLES =
      Stream.of("audit", "billing", "crm", "hr", "marketing", "shipping", "stock", "support")
          .flatMap(
              area ->
                  Stream.of("batch", "document", "event", "note", "rule", "setting", "task")
                      .map(thing -> area + "_" + thing))
          .toList();
  static final String TABLES =
      """
    create table customer_account (id integer primary key, full_name varchar(60) not null,
      email_address varchar(80) not null, home_country varchar(20) not null, last_login_at varchar(19));
    create table catalog_product (id integer primary key, product_name varchar(60) not null, list_price numeric(10,2));
    create table sales_order (id integer primary key, account_id integer not null, order_status varchar(12) not null,
      tracking_code varchar(20), placed_at varchar(19), foreign key (account_id) references customer_account (id));
    create table sales_order_line (id integer primary key, order_id integer not null, product_id integer not null,
      unit_count integer not null, unit_price numeric(10,2) not null,
      foreign key (order_id) references sales_order (id), foreign key (product_id) references catalog_product (id));
    create index by_account on sales_order (account_id);
    create index by_order on sales_order_line (order_id);
    create index by_product on sales_order_line (product_id)""";

  private Shop() {}

  /** An administrator's URL of a new shop. */
  static String create(Subject subject) {
    SqlDatabase database = subject.database();
    String country =
        IntStream.range(0, COUNTRIES.size())
            .mapToObj(i -> " when " + i + " then '" + COUNTRIES.get(i) + "'")
            .collect(joining("", "case n * n % 11 % 7", " end"));
    String url =
        database.fresh(
            TABLES,
            OTHER_TABLES.stream()
                .map(
                    table ->
                        "create table "
                            + table
                            + " (id integer primary key, title varchar(80), body text, state varchar(12), owner_id integer, created_at timestamp null, updated_at timestamp null)")
                .collect(joining(";")),
            "insert into customer_account select n, concat('Customer ', n), concat('customer', n, '@shop.example'), "
                + country
                + ", concat('2026-03-', 10 + n % 19, ' 12:', 10 + n % 49, ':00') from "
                + database.series(CUSTOMERS),
            "insert into catalog_product select n, concat('Product ', n), 5 + n % 90 from "
                + database.series(200),
            "insert into sales_order select n, 1 + n * 7 % "
                + CUSTOMERS
                + ", case n % 3 when 0 then 'paid' when 1 then 'shipped' else 'refunded' end, concat('TR', n), concat('2026-02-', 10 + n % 19, ' 09:', 10 + n % 49, ':00') from "
                + database.series(ORDERS),
            // Few enough that the time of the question is the link's and not the sum's.
            "insert into sales_order_line select n, 1 + n * 13 % "
                + ORDERS
                + ", 1 + n % 200, 1 + n % 4, 5 + n % 90 from "
                + database.series(2_000));
    Stream.of("customer_account", "catalog_product", "sales_order", "sales_order_line")
        .forEach(table -> database.execute(url, subject.analyze() + " " + table));
    return url;
  }
}
