package mcpdb.engine.search;

class Elasticsearch8IT extends SearchContract {
  @Override
  public SearchDatabase database() {
    return SearchDatabase.ES8;
  }
}
