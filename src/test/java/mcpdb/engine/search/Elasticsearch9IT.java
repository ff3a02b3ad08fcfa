package mcpdb.engine.search;

class Elasticsearch9IT extends SearchContract {
  @Override
  public SearchDatabase database() {
    return SearchDatabase.ES9;
  }
}
