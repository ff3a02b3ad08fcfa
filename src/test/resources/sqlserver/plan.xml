<ShowPlanXML xmlns="http://schemas.microsoft.com/sqlserver/2004/07/showplan">
  <!-- Written for the tests in the form of the showplan schema; no server produced it. -->
  <BatchSequence><Batch><Statements><StmtSimple StatementType="SELECT"><QueryPlan>
    <MissingIndexes><MissingIndexGroup Impact="97.2"><MissingIndex Database="[shop]" Schema="[dbo]" Table="[orders]">
      <ColumnGroup Usage="EQUALITY"><Column Name="[status]"/></ColumnGroup>
      <ColumnGroup Usage="INEQUALITY"><Column Name="[placed]"/></ColumnGroup>
      <ColumnGroup Usage="INCLUDE"><Column Name="[total]"/></ColumnGroup>
    </MissingIndex></MissingIndexGroup></MissingIndexes>
    <Warnings><PlanAffectingConvert ConvertIssue="Seek Plan" Expression="CONVERT_IMPLICIT(nvarchar(10),[o].[code],0)=N'a'"/></Warnings>
    <RelOp PhysicalOp="Sort" LogicalOp="Sort" EstimateRows="10" EstimateRebinds="0" EstimateRewinds="0">
      <Warnings><SpillToTempDb SpillLevel="1"/></Warnings>
      <RunTimeInformation><RunTimeCountersPerThread Thread="0" ActualRows="12" ActualExecutions="1" ActualElapsedms="40"/></RunTimeInformation>
      <Sort>
        <OrderBy><OrderByColumn Ascending="0"><ColumnReference Column="total"/></OrderByColumn></OrderBy>
        <RelOp PhysicalOp="Compute Scalar" LogicalOp="Compute Scalar" EstimateRows="10"><ComputeScalar>
          <RelOp PhysicalOp="Nested Loops" LogicalOp="Inner Join" EstimateRows="10" EstimateRebinds="0" EstimateRewinds="0">
            <Warnings NoJoinPredicate="1"/>
            <RunTimeInformation><RunTimeCountersPerThread Thread="0" ActualRows="12" ActualExecutions="1"/></RunTimeInformation>
            <NestedLoops>
              <RelOp PhysicalOp="Clustered Index Scan" LogicalOp="Clustered Index Scan" EstimateRows="10" EstimateRebinds="0" EstimateRewinds="0">
                <RunTimeInformation>
                  <RunTimeCountersPerThread Thread="1" ActualRows="5" ActualExecutions="1" ActualElapsedms="30"/>
                  <RunTimeCountersPerThread Thread="2" ActualRows="7" ActualExecutions="1" ActualElapsedms="35"/>
                </RunTimeInformation>
                <IndexScan>
                  <Object Database="[shop]" Schema="[dbo]" Table="[orders]" Index="[pk_orders]" Alias="[o]"/>
                  <Predicate><ScalarOperator ScalarString="[shop].[dbo].[orders].[status] as [o].[status]='late'"/></Predicate>
                </IndexScan>
              </RelOp>
              <RelOp PhysicalOp="Index Seek" LogicalOp="Index Seek" EstimateRows="1" EstimateRebinds="9" EstimateRewinds="0">
                <RunTimeInformation><RunTimeCountersPerThread Thread="0" ActualRows="12" ActualExecutions="12"/></RunTimeInformation>
                <IndexScan>
                  <Object Database="[shop]" Schema="[dbo]" Table="[customer]" Index="[by_id]"/>
                  <SeekPredicates><SeekPredicateNew><SeekKeys><Prefix ScanType="EQ">
                    <RangeColumns><ColumnReference Column="id"/></RangeColumns>
                    <RangeExpressions><ScalarOperator ScalarString="[shop].[dbo].[orders].[customer_id] as [o].[customer_id]"/></RangeExpressions>
                  </Prefix></SeekKeys></SeekPredicateNew></SeekPredicates>
                </IndexScan>
              </RelOp>
            </NestedLoops>
          </RelOp>
        </ComputeScalar></RelOp>
      </Sort>
    </RelOp>
  </QueryPlan></StmtSimple></Statements></Batch></BatchSequence>
</ShowPlanXML>
